#include "zoo/targets.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static const double RANDOM_COST_S = 1e-3;

static double cost_s(const void *context, enum sz_operation operation, double size_bytes) {
  (void)context;
  (void)operation;
  return 1e-5 + size_bytes / 1e8;
}

/* Counts by operation, which names the row. */
struct outcome {
  int taken[SZ_OPERATION_COUNT];
  int taken_by_half_time[SZ_OPERATION_COUNT];
  double followed_s;
};

/* Plays a round of one second. */
static struct outcome play(struct sz_plan_row *rows, int count, double spare_s) {
  struct sz_targets targets = {.generator = gsl_rng_alloc(gsl_rng_mt19937), .cost = cost_s};
  sz_targets_start(&targets, &(struct sz_plan){.rows = rows, .count = count}, 1, 0);
  struct outcome outcome = {0};
  enum sz_aim previous = SZ_AT_PIECE;
  for (double left_s = 1; left_s > 0;) {
    struct sz_sample sample;
    enum sz_aim aim = sz_targets_next(&targets, left_s, spare_s, &sample);
    if (aim == SZ_AT_RANDOM) {
      sz_targets_count_random(&targets, RANDOM_COST_S);
      left_s -= RANDOM_COST_S;
    } else {
      const struct sz_plan_row *row = &rows[sample.operation];
      assert_int_equal(aim, row->aim);
      assert_in_range(sample.size_bytes, row->from_bytes, row->to_bytes);
      assert_true(aim != SZ_AT_PIECE || previous == SZ_AT_RANDOM);
      outcome.taken[sample.operation]++;
      outcome.taken_by_half_time[sample.operation] += left_s > 0.5;
      outcome.followed_s += cost_s(NULL, sample.operation, sample.size_bytes);
      left_s -= cost_s(NULL, sample.operation, sample.size_bytes);
    }
    previous = aim;
  }
  sz_targets_free(&targets);
  return outcome;
}

static void cheap_rows_get_their_count_spread_over_the_round(void **state) {
  (void)state;
  struct sz_plan_row rows[] = {{0, 100, 110, 200, SZ_AT_BREAKPOINT}, {1, 0, 900, 70, SZ_AT_PIECE}};
  struct outcome outcome = play(rows, 2, 1);
  assert_int_equal(outcome.taken[0], 200);
  assert_int_equal(outcome.taken[1], 70);
  assert_in_range(outcome.taken_by_half_time[0], 100, 130);
}

static void dear_rows_share_half_of_the_time_and_starve_no_one(void **state) {
  (void)state;
  struct sz_plan_row rows[] = {{0, 1000000, 2000000, 9999, SZ_AT_PIECE},
                               {1, 1, 10, 9999, SZ_AT_PIECE},
                               {2, 100000, 110000, 9999, SZ_AT_BREAKPOINT},
                               {3, 900000000, 1000000000, 9999, SZ_AT_PIECE}};
  struct outcome outcome = play(rows, 4, 1);
  assert_true(outcome.followed_s > 0.3 && outcome.followed_s <= 0.5);
  assert_true(outcome.taken[0] >= 10 && outcome.taken[1] >= 200 && outcome.taken[2] >= 100);
  assert_int_equal(outcome.taken[3], 0);
}

static void nothing_is_taken_from_the_promised_samples(void **state) {
  (void)state;
  struct sz_plan_row rows[] = {{0, 1, 10, 100, SZ_AT_BREAKPOINT}};
  assert_int_equal(play(rows, 1, 0).taken[0], 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(cheap_rows_get_their_count_spread_over_the_round),
      cmocka_unit_test(dear_rows_share_half_of_the_time_and_starve_no_one),
      cmocka_unit_test(nothing_is_taken_from_the_promised_samples)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
