#include "zoo/stalls.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void stalls_are_told_from_slow_samples_and_from_queues(void **state) {
  (void)state;
  struct sz_stalls stalls = {0};
  sz_stalls_add(&stalls, 9e-4, 1e-4, 0);
  sz_stalls_add(&stalls, 0.1, 1e-4, 0.2);
  sz_stalls_add(&stalls, 4.1e-3, 1e-4, 0);
  sz_stalls_add(&stalls, 0.2001, 1e-4, 0);
  sz_stalls_add(&stalls, 0.4001, 1e-4, 0);
  assert_int_equal(stalls.brief.count, 1);
  assert_int_equal(stalls.lasting.count, 2);
  assert_float_equal(stalls.brief.lost_s, 4e-3, 1e-7);
  assert_float_equal(stalls.lasting.lost_s, 0.6, 1e-6);
  assert_float_equal(stalls.lasting.longest_s, 0.4, 1e-6);
  assert_float_equal(stalls.smooth_s, 0.1012, 1e-6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(stalls_are_told_from_slow_samples_and_from_queues),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
