#include "core/parse.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void reads_sizes_as_people_type_them(void **state) {
  (void)state;
  static const struct {
    const char *text;
    int bytes;
  } cases[] = {{"0", 0},         {"1500", 1500},      {"1e6", 1000000},  {"64KiB", 65536},
               {"64kib", 65536}, {"1.5 MB", 1500000}, {"1GiB", 1 << 30}, {"7B", 7}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    int bytes = -1;
    assert_true(sz_parse_size(cases[i].text, &bytes));
    assert_int_equal(bytes, cases[i].bytes);
  }
}

static void refuses_what_is_no_size(void **state) {
  (void)state;
  static const char *const texts[] = {"",    "MB",  "-1",  "1.5",   "1073741825",
                                      "2GB", "nan", "inf", "1,500", "3 bits"};
  int bytes = 0;
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    assert_false(sz_parse_size(texts[i], &bytes));
}

static void a_number_is_the_whole_text_and_within_its_limits(void **state) {
  (void)state;
  double value = 0;
  assert_true(sz_parse_number("0.5", 0.5, 2, &value));
  assert_float_equal(value, 0.5, 0);
  assert_false(sz_parse_number("2.1", 0.5, 2, &value));
  assert_false(sz_parse_number("1s", 0.5, 2, &value));
  assert_false(sz_parse_number("nan", 0.5, 2, &value));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reads_sizes_as_people_type_them),
      cmocka_unit_test(refuses_what_is_no_size),
      cmocka_unit_test(a_number_is_the_whole_text_and_within_its_limits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
