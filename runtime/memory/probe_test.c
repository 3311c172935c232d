#include "memory/probe.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static const double MOST_BYTES_PER_S = 20e9;

/* A program that touches `hot_bytes` all the time, and sweeps `swept_bytes` at a rate. */
static double probed(double cache_bytes, double hot_bytes, double swept_bytes, double bytes_per_s) {
  struct sz_probe probe = sz_probe_begin(cache_bytes, MOST_BYTES_PER_S);
  while (!sz_probe_read(&probe, probe.due_s,
                        hot_bytes + fmin(bytes_per_s * probe.due_s, swept_bytes), cache_bytes,
                        MOST_BYTES_PER_S))
    continue;
  return probe.bytes_per_s;
}

static void a_stream_has_its_rate_whatever_stays_in_the_cache(void **state) {
  (void)state;
  for (int size = 0; size < 6; size++)
    for (int speed = 0; speed < 7; speed++)
      for (int tenths = 0; tenths < 4; tenths++) {
        double cache_bytes = ldexp(1e6, size);
        double bytes_per_s = ldexp(MOST_BYTES_PER_S, -speed);
        double ratio =
            probed(cache_bytes, cache_bytes * tenths / 10, 1e12, bytes_per_s) / bytes_per_s;
        assert_true(ratio > 0.999 && ratio < 1.25);
      }
}

static void what_fits_the_cache_has_no_traffic(void **state) {
  (void)state;
  for (int speed = 0; speed < 9; speed++)
    assert_true(probed(2.5e6, 1e5, 2e6, ldexp(80e9, -speed)) < MOST_BYTES_PER_S / 200);
}

static void the_same_sweep_overflows_a_smaller_cache(void **state) {
  (void)state;
  assert_true(probed(30e6, 0, 20e6, 10e9) == 0);
  assert_true(fabs(probed(2.5e6, 0, 20e6, 10e9) / 10e9 - 1) < 1e-6);
}

static void a_line_of_each_page_is_not_taken_for_whole_pages(void **state) {
  (void)state;
  assert_true(probed(2.5e6, 0, 1e12, 2 * MOST_BYTES_PER_S) == MOST_BYTES_PER_S);
  assert_true(probed(2.5e6, 0, 1e12, 64 * 5e9) < 1.01 * 5e9);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_stream_has_its_rate_whatever_stays_in_the_cache),
      cmocka_unit_test(what_fits_the_cache_has_no_traffic),
      cmocka_unit_test(the_same_sweep_overflows_a_smaller_cache),
      cmocka_unit_test(a_line_of_each_page_is_not_taken_for_whole_pages),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
