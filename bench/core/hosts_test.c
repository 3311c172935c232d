#include "core/hosts.h"

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void other_names_of_the_right_hosts_are_taken(void **state) {
  (void)state;
  const char *cases[][2] = {{"a,b,a,b", "a, b, a, b"},
                            {"a,b,a,b", "a, a, b, b"},
                            {"a-ib,b-ib", "a, b"},
                            {"10.0.0.1,10.0.0.11", "a, b"},
                            {"A.site,b", "a, b.site"},
                            {"n1,n10", "n1, n10"},
                            {"localhost,localhost", "a, a"},
                            {"a,b,c,d", "a, b"},
                            {"n.east,n.west", "n.east, n.west"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_null(sz_missed_host(cases[i][0], cases[i][1]));
}

static void the_missed_host_is_named(void **state) {
  (void)state;
  const char *cases[][3] = {{"a,b", "a, a", "b"},
                            {"a,b", "b, b", "a"},
                            {"a,b", "b, a", "a"},
                            {"a-ib,b-ib", "a, a", "b-ib"},
                            {"10.0.0.1,10.0.0.2", "a, a", "10.0.0.2"},
                            {"a.site,b.site", "b, x", "a.site"},
                            {"a,b,c,d", "a, b, d, d", "c"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    char *missed = sz_missed_host(cases[i][0], cases[i][1]);
    assert_non_null(missed);
    assert_string_equal(missed, cases[i][2]);
    free(missed);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(other_names_of_the_right_hosts_are_taken),
                                     cmocka_unit_test(the_missed_host_is_named)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
