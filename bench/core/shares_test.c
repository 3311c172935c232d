#include "core/shares.h"

#include "core/evidence.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { COUNT = 3, CELLS = 40 };

static const double OWN_S = 10, TURN_S = 0.05;

struct outcome {
  double measured_s[COUNT];
  double last_turn_s[COUNT];
  double total_s;
};

/* Each experiment is known after so many seconds of measuring; NAN is for a fixed part. */
static struct outcome run(const double *known_after_s, bool ends_early) {
  struct sz_share each[COUNT];
  for (int i = 0; i < COUNT; i++)
    each[i] = (struct sz_share){isnan(known_after_s[i]) ? SZ_FIXED : SZ_WANTING, .own_s = OWN_S};
  struct sz_shares shares = {each, COUNT, ends_early};
  struct outcome outcome = {0};
  for (int i; (i = sz_shares_next(&shares)) != SZ_NO_SHARE;) {
    outcome.measured_s[i] += TURN_S;
    outcome.last_turn_s[i] = outcome.total_s += TURN_S;
    if (outcome.measured_s[i] >= known_after_s[i])
      each[i].need = SZ_KNOWN;
    sz_shares_charge(&shares, &each[i], TURN_S);
  }
  return outcome;
}

static void the_run_ends_once_all_are_known(void **state) {
  (void)state;
  struct outcome outcome = run((const double[]){1, 6, NAN}, true);
  assert_float_equal(outcome.measured_s[0], 5.2, 0.3);
  assert_float_equal(outcome.measured_s[1], 6, 0.1);
  assert_float_equal(outcome.measured_s[2], OWN_S, 0.1);
}

static void the_time_of_the_known_goes_to_the_others(void **state) {
  (void)state;
  struct outcome outcome = run((const double[]){1, 1, INFINITY}, false);
  assert_float_equal(outcome.total_s, COUNT * OWN_S, 0.2);
  assert_true(outcome.measured_s[2] > 1.8 * OWN_S);
  assert_true(outcome.last_turn_s[0] > 0.9 * outcome.total_s);
  assert_float_equal(run((const double[]){1, 1, INFINITY}, true).measured_s[2], 1.5 * OWN_S, 0.1);
}

static void a_budget_is_never_exceeded_and_one_that_was_asked_for_is_used(void **state) {
  (void)state;
  gsl_rng *generator = gsl_rng_alloc(gsl_rng_mt19937);
  for (int trial = 0; trial < 200; trial++) {
    double known_after_s[COUNT];
    for (int i = 0; i < COUNT; i++)
      known_after_s[i] = 2 * OWN_S * gsl_rng_uniform(generator);
    assert_float_equal(run(known_after_s, false).total_s, COUNT * OWN_S, 0.2);
    assert_true(run(known_after_s, true).total_s < COUNT * OWN_S + 0.2);
  }
  gsl_rng_free(generator);
}

struct noise {
  double deviation;
  double odd_share; /* of the turns, which take odd_factor times as long */
  double odd_factor;
  double drift; /* over the whole run */
};

static double error_after(int turns, struct noise noise) {
  gsl_rng *generator = gsl_rng_alloc(gsl_rng_mt19937);
  struct sz_evidence evidence = {0};
  for (int turn = 0; turn < turns; turn++) {
    for (int cell = 0; cell < CELLS; cell++) {
      double value = gsl_ran_lognormal(generator, noise.drift * turn / turns, noise.deviation);
      value *= gsl_rng_uniform(generator) < noise.odd_share ? noise.odd_factor : 1;
      for (int copy = 0; copy < 5; copy++)
        sz_evidence_add(&evidence, 3 * cell, value);
    }
    sz_evidence_end_turn(&evidence);
  }
  double error = sz_evidence_error(&evidence);
  sz_evidence_free(&evidence);
  gsl_rng_free(generator);
  return error;
}

static void a_planted_noise_gives_its_error(void **state) {
  (void)state;
  assert_true(isinf(error_after(3, (struct noise){.deviation = 0.001})));
  assert_float_equal(error_after(100, (struct noise){.deviation = 0.2}), 0.042, 0.006);
  assert_float_equal(error_after(400, (struct noise){0.2, .drift = 0.5}), 0.021, 0.003);
  assert_true(error_after(100, (struct noise){0.02, 0.02, .odd_factor = 1000}) < 0.006);
  assert_true(error_after(100, (struct noise){0.02, 0.3, .odd_factor = 2}) > 0.06);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_run_ends_once_all_are_known),
      cmocka_unit_test(the_time_of_the_known_goes_to_the_others),
      cmocka_unit_test(a_budget_is_never_exceeded_and_one_that_was_asked_for_is_used),
      cmocka_unit_test(a_planted_noise_gives_its_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
