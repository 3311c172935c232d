#include "zoo/pilot.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A latency of 1 and a protocol change between 16 and 64 bytes. */
static const struct sz_pilot PILOT = {4, {1, 4, 16, 64}, {1, 1, 2, 50}};

static void interpolates_between_points_and_scales_beyond(void **state) {
  (void)state;
  assert_float_equal(sz_pilot_one_way_s(&PILOT, 0), 1, 1e-6);
  assert_float_equal(sz_pilot_one_way_s(&PILOT, 10), 1.5, 1e-6);
  assert_float_equal(sz_pilot_one_way_s(&PILOT, 64), 50, 1e-6);
  assert_float_equal(sz_pilot_one_way_s(&PILOT, 640), 500, 1e-6);
}

static void waits_long_enough_wherever_the_jump_lies(void **state) {
  (void)state;
  for (int size = 17; size <= 64; size++)
    assert_true(sz_pilot_arrival_s(&PILOT, size) > 50);
  assert_true(sz_pilot_arrival_s(&PILOT, 640) > 500);
  assert_true(sz_pilot_arrival_s(&PILOT, 16) < 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(interpolates_between_points_and_scales_beyond),
      cmocka_unit_test(waits_long_enough_wherever_the_jump_lies),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
