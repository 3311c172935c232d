#include "zoo/draws.h"

#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { DECADES = 7, LARGEST_BYTES = 10000000 };

static struct sz_draws start(unsigned long seed) {
  struct sz_draws draws;
  gsl_rng *generator = gsl_rng_alloc(gsl_rng_mt19937);
  gsl_rng_set(generator, seed);
  sz_draws_start(&draws, generator, 1, LARGEST_BYTES);
  return draws;
}

static double cost_s(const void *bytes_per_s, double size_bytes) {
  return 1e-4 + size_bytes / *(const double *)bytes_per_s;
}

static int decade_of(int size_bytes) { return (int)fmin(log10(size_bytes), DECADES - 1); }

static void sizes_reach_both_ends_of_any_range(void **state) {
  (void)state;
  static const int ranges[][2] = {{0, 1}, {0, 1 << 30}, {1, LARGEST_BYTES}, {999, 1000}};
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
    assert_int_equal(sz_log_size(ranges[i][0], ranges[i][1], 0), ranges[i][0]);
    assert_int_equal(sz_log_size(ranges[i][0], ranges[i][1], 1), ranges[i][1]);
  }
  assert_int_equal(sz_log_size(1, LARGEST_BYTES, 0.5), 3162);
}

static void every_decade_and_operation_gets_the_same_share(void **state) {
  (void)state;
  enum { DECKS = 50, EACH = DECKS * SZ_STRATA / DECADES };
  int counts[DECADES][SZ_OPERATION_COUNT] = {0};
  struct sz_draws draws = start(1);
  for (int i = 0; i < DECKS * SZ_DECK_SIZE; i++) {
    struct sz_sample sample = sz_draws_next(&draws);
    counts[decade_of(sample.size_bytes)][sample.operation]++;
  }
  for (int decade = 0; decade < DECADES; decade++)
    for (int operation = 0; operation < SZ_OPERATION_COUNT; operation++)
      assert_in_range(counts[decade][operation], EACH - 1, EACH + 1);
  assert_float_equal(sz_draws_per_decade(&draws), EACH, 0.01);
  gsl_rng_free(draws.generator);
}

static void a_fast_link_is_not_thinned(void **state) {
  (void)state;
  double bytes_per_s = 1e10;
  struct sz_draws draws = start(1);
  sz_draws_thin(&draws, 12, cost_s, &bytes_per_s);
  assert_true(isinf(draws.knee_bytes));
  gsl_rng_free(draws.generator);
}

static void a_slow_link_keeps_the_promise_and_some_large_sizes(void **state) {
  (void)state;
  const double budget_s = 12;
  for (unsigned long seed = 1; seed <= 8; seed++) {
    double bytes_per_s = 1e7 * (double)seed;
    int counts[DECADES] = {0};
    struct sz_draws draws = start(seed);
    sz_draws_thin(&draws, budget_s, cost_s, &bytes_per_s);
    for (double spent_s = 0; spent_s < budget_s;) {
      int size_bytes = sz_draws_next(&draws).size_bytes;
      spent_s += cost_s(&bytes_per_s, size_bytes);
      counts[decade_of(size_bytes)]++;
    }
    for (int decade = 0; decade < decade_of(SZ_THINNED_FROM_BYTES); decade++)
      assert_true(counts[decade] >= SZ_OPERATION_COUNT * SZ_PROMISED_PER_DECADE);
    assert_in_range(counts[DECADES - 1], SZ_OPERATION_COUNT, counts[0] / 2);
    gsl_rng_free(draws.generator);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sizes_reach_both_ends_of_any_range),
      cmocka_unit_test(every_decade_and_operation_gets_the_same_share),
      cmocka_unit_test(a_fast_link_is_not_thinned),
      cmocka_unit_test(a_slow_link_keeps_the_promise_and_some_large_sizes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
