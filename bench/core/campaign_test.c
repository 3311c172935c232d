#include "core/campaign.h"
#include "core/metadata.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static char *enter_new_folder(char *name_template) {
  assert_non_null(mkdtemp(name_template));
  assert_int_equal(chdir(name_template), 0);
  return name_template;
}

static void assert_holds(const char *path, const char *expected) {
  char text[256] = "";
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  assert_true(fread(text, 1, sizeof text - 1, file) > 0);
  fclose(file);
  assert_string_equal(text, expected);
}

static void a_folder_is_free_until_it_holds_samples(void **state) {
  (void)state;
  const char *folder = enter_new_folder((char[]){"/tmp/smpi-zoo-test-XXXXXX"});
  assert_null(sz_campaign_create("new/run"));
  assert_null(sz_campaign_create("new/run"));
  struct sz_table table;
  sz_table_open(&table, "new/run", "zoo", "a,b");
  fputs("1,2\n", table.file);
  assert_holds("new/run/zoo.csv", "a,b\n"); /* nothing is written while samples are timed */
  sz_table_flush(&table);
  assert_holds("new/run/zoo.csv", "a,b\n1,2\n");
  sz_table_close(&table);
  char *problem = sz_campaign_create("new/run");
  assert_non_null(strstr(problem, "already holds a campaign"));
  free(problem);
  assert_false(remove("new/run/zoo.csv") || remove("new/run") || remove("new") || remove(folder));
}

static void metadata_has_one_line_for_each_key_whatever_the_value(void **state) {
  (void)state;
  const char *folder = enter_new_folder((char[]){"/tmp/smpi-zoo-test-XXXXXX"});
  struct sz_metadata metadata = {0};
  sz_metadata_set(&metadata, "Finished", "no");
  sz_metadata_set(&metadata, "Command", "%s", "two\nlines, 100%s");
  sz_metadata_set(&metadata, "Finished", "yes");
  sz_metadata_save(&metadata, ".", "zoo");
  sz_metadata_free(&metadata);
  assert_holds("zoo.meta", "Finished: yes\nCommand: two lines, 100%s\n");
  assert_false(remove("zoo.meta") || remove(folder));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_folder_is_free_until_it_holds_samples),
      cmocka_unit_test(metadata_has_one_line_for_each_key_whatever_the_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
