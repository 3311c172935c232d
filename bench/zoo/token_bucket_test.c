#include "zoo/token_bucket.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A byte takes 40 ns. A message takes 10 us more, and gains the bucket. */
static double one_way_s(double bytes, double bucket_bytes) {
  return 10e-6 + (bytes > bucket_bytes ? (bytes - bucket_bytes) * 40e-9 : 0);
}

static struct sz_pilot pilot_of(double bucket_bytes) {
  struct sz_pilot pilot = {.count = 4, .size_bytes = {1, 8000, 64000, 256000}};
  for (int i = 0; i < pilot.count; i++)
    pilot.one_way_s[i] = one_way_s(pilot.size_bytes[i], bucket_bytes);
  return pilot;
}

static float in_us(double time_s) { return (float)(1e6 * time_s); }

static float debt_us(double bucket_bytes, enum sz_operation operation, int bytes) {
  struct sz_pilot pilot = pilot_of(bucket_bytes);
  struct sz_sample sample = {.operation = operation, .size_bytes = bytes, .start_s = 1};
  sample.duration_s = (operation == SZ_PINGPONG ? 2 : 1) * one_way_s(bytes, bucket_bytes);
  return in_us(sz_debt_s(&pilot, &sample, true, sample.start_s + sample.duration_s));
}

static void a_sample_owes_what_the_bucket_let_through(void **state) {
  (void)state;
  for (enum sz_operation operation = 0; operation < SZ_OPERATION_COUNT; operation++) {
    assert_float_equal(debt_us(16000, operation, 8000), 310, 0.01F);
    assert_float_equal(debt_us(16000, operation, 500000), 630, 0.01F);
    assert_float_equal(debt_us(16000, operation, 1), 0, 0.01F);
  }
  struct sz_pilot pilot = pilot_of(16000);
  assert_float_equal(in_us(sz_debt_expected_s(&pilot, 8000)), 310, 0.01F);
}

static void a_link_without_a_bucket_is_owed_nothing(void **state) {
  (void)state;
  struct sz_pilot pilot = pilot_of(0);
  for (int bytes = 1; bytes < 1000000; bytes *= 3) {
    assert_float_equal(debt_us(0, SZ_PINGPONG, bytes), 0, 0.01F);
    assert_float_equal(in_us(sz_debt_expected_s(&pilot, bytes)), 0, 0.01F);
  }
}

static void noise_between_two_close_sizes_is_no_rate(void **state) {
  (void)state;
  struct sz_pilot pilot = pilot_of(0);
  pilot.size_bytes[pilot.count] = 257000;
  pilot.one_way_s[pilot.count++] = one_way_s(257000, 0) + 100e-6;
  assert_float_equal(in_us(sz_debt_expected_s(&pilot, 8000)), 0, 0.01F);
}

static void a_message_that_came_early_was_paid_for_meanwhile(void **state) {
  (void)state;
  struct sz_pilot pilot = pilot_of(16000);
  struct sz_sample late = {.operation = SZ_RECV, .size_bytes = 8000, .delay_s = 1e-4};
  assert_float_equal(in_us(sz_debt_s(&pilot, &late, false, 0)), 220, 0.01F);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sample_owes_what_the_bucket_let_through),
      cmocka_unit_test(a_link_without_a_bucket_is_owed_nothing),
      cmocka_unit_test(noise_between_two_close_sizes_is_no_rate),
      cmocka_unit_test(a_message_that_came_early_was_paid_for_meanwhile),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
