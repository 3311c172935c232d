#include "core/plan.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define HEADER "operation,from_bytes,to_bytes,samples,aim\n"

static char *read_text(struct sz_plan *plan, const char *text) {
  char path[] = "/tmp/plan-XXXXXX";
  int file = mkstemp(path);
  assert_int_equal(write(file, text, strlen(text)), strlen(text));
  close(file);
  char *problem = sz_plan_read(plan, path, (const char *[]){"pingpong", "send"}, 2);
  unlink(path);
  return problem;
}

static void follow_ups_survive_a_spreadsheet(void **state) {
  (void)state;
  const char *texts[] = {
      HEADER "send,1000,100000,40,piece\n",
      "\xEF\xBB\xBF" HEADER "\r\n,,,,\r\nSend, 1kB ,1E+05,40,PIECE",
      "My plan, second try\n\n\"Aim\";\"Operation\";from_bytes;to_bytes;samples;note\n"
      "\"piece\";\"send\";1000;100000;40;slow, noisy\n",
      "operation\tfrom_bytes\tto_bytes\tsamples\taim\nsend\t1000\t100000\t40\tpiece\n"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    struct sz_plan plan;
    assert_null(read_text(&plan, texts[i]));
    assert_true(plan.lists_follow_ups && plan.count == 1 && plan.max_size_bytes == 100000);
    assert_memory_equal(plan.rows, (&(struct sz_plan_row){1, 1000, 100000, 40, SZ_AT_PIECE}),
                        sizeof *plan.rows);
    free(plan.rows);
  }
}

static void single_samples_need_no_header(void **state) {
  (void)state;
  struct sz_plan plan;
  assert_null(read_text(&plan, "send,0\npingpong,64KiB\n"));
  assert_true(!plan.lists_follow_ups && plan.count == 2 && plan.rows[1].from_bytes == 65536);
  free(plan.rows);
}

static void wrong_plans_name_their_line(void **state) {
  (void)state;
  const char *cases[][2] = {
      {"", "lists no sample"},
      {"operation,size_bytes\n", "lists no sample"},
      {"bcast,1\nsend,1\n", "line 1"},
      {"send,1\nsend,2GB\n", "line 2"},
      {"send,1000,2000,40,piece\n", "line 1"},
      {HEADER "send,2000,1000,40,piece\n", "line 2: expected an operation, two"},
      {HEADER "send,1,2,0,piece\n", "line 2"},
      {HEADER "send,1,2,3,piece\nsend,1,2,3,pie", "line 3"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    struct sz_plan plan;
    char *problem = read_text(&plan, cases[i][0]);
    assert_non_null(problem);
    assert_non_null(strstr(problem, cases[i][1]));
    free(problem);
    free(plan.rows);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(follow_ups_survive_a_spreadsheet),
                                     cmocka_unit_test(single_samples_need_no_header),
                                     cmocka_unit_test(wrong_plans_name_their_line)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
