#include "zoo/draws.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* What thinning aims for while it costs the large sizes little, and at the least. */
static const double AMPLE_PER_DECADE = 1000;
static const double SAFE_PER_DECADE = 1.15 * SZ_PROMISED_PER_DECADE;

/* Even on the slowest link some large messages must go, or there is no bandwidth to fit. */
static const double SMALLEST_KNEE_BYTES = 2000;

/* A log scale has no 0: a range that starts there is shifted by one byte. */
static double shift(int min_size_bytes) { return min_size_bytes == 0 ? 1 : 0; }

static double decades(int min_size_bytes, int max_size_bytes) {
  return log10((max_size_bytes + 1 + shift(min_size_bytes)) /
               (min_size_bytes + shift(min_size_bytes)));
}

int sz_log_size(int min_size_bytes, int max_size_bytes, double position) {
  double size = (min_size_bytes + shift(min_size_bytes)) *
                pow(10, position * decades(min_size_bytes, max_size_bytes));
  return (int)fmin(floor(size) - shift(min_size_bytes), max_size_bytes);
}

static double kept_part(double knee_bytes, int size_bytes) {
  return size_bytes < SZ_THINNED_FROM_BYTES ? 1 : fmin(1, knee_bytes / size_bytes);
}

static double strata_per_decade(const struct sz_draws *draws) {
  return SZ_STRATA / decades(draws->min_size_bytes, draws->max_size_bytes);
}

void sz_draws_start(struct sz_draws *draws, gsl_rng *generator, int min_size_bytes,
                    int max_size_bytes) {
  *draws = (struct sz_draws){.generator = generator,
                             .min_size_bytes = min_size_bytes,
                             .max_size_bytes = max_size_bytes,
                             .knee_bytes = INFINITY};
  for (int i = 0; i < SZ_DECK_SIZE; i++)
    draws->credit[i] = gsl_rng_uniform(generator);
}

static double deck_cost_s(const struct sz_draws *draws, double knee_bytes, sz_cost_function *cost,
                          const void *context) {
  enum { STEPS = 8 * SZ_STRATA };
  double total_s = 0;
  for (int i = 0; i < STEPS; i++) {
    int size = sz_log_size(draws->min_size_bytes, draws->max_size_bytes, (i + 0.5) / STEPS);
    total_s += kept_part(knee_bytes, size) * cost(context, size);
  }
  return total_s * SZ_DECK_SIZE / STEPS;
}

static double largest_knee(const struct sz_draws *draws, double per_decade, double budget_s,
                           sz_cost_function *cost, const void *context) {
  double affordable_s = budget_s * strata_per_decade(draws) / per_decade;
  double knee = draws->max_size_bytes;
  while (knee > SMALLEST_KNEE_BYTES && deck_cost_s(draws, knee, cost, context) > affordable_s)
    knee = floor(knee * 0.95);
  return knee;
}

void sz_draws_thin(struct sz_draws *draws, double budget_s, sz_cost_function *cost,
                   const void *context) {
  if (draws->min_size_bytes >= SZ_THINNED_FROM_BYTES ||
      draws->max_size_bytes < SZ_THINNED_FROM_BYTES)
    return;
  double ample = largest_knee(draws, AMPLE_PER_DECADE, budget_s, cost, context);
  double safe = largest_knee(draws, SAFE_PER_DECADE, budget_s, cost, context);
  double knee = fmax(ample, fmin(safe, SZ_THINNED_FROM_BYTES));
  draws->knee_bytes = knee < draws->max_size_bytes ? knee : INFINITY;
}

double sz_draws_expected_per_decade(const struct sz_draws *draws, double budget_s,
                                    sz_cost_function *cost, const void *context) {
  return budget_s / deck_cost_s(draws, draws->knee_bytes, cost, context) * strata_per_decade(draws);
}

double sz_draws_per_decade(const struct sz_draws *draws) {
  return (double)(draws->decks_dealt - (draws->cards_left > 0)) * strata_per_decade(draws);
}

double sz_draws_reserve_s(const struct sz_draws *draws, sz_cost_function *cost,
                          const void *context) {
  double missing = fmax(0, SAFE_PER_DECADE - sz_draws_per_decade(draws));
  return missing / strata_per_decade(draws) * deck_cost_s(draws, 0, cost, context);
}

/* Each slice earns its probability as credit and is dealt when that reaches 1. A coin would leave
 * the few huge samples, and so the time that they take, to luck. */
static void deal(struct sz_draws *draws) {
  for (int i = 0; i < SZ_DECK_SIZE; i++) {
    int stratum = i / SZ_OPERATION_COUNT;
    double position = (stratum + gsl_rng_uniform(draws->generator)) / SZ_STRATA;
    int size = sz_log_size(draws->min_size_bytes, draws->max_size_bytes, position);
    draws->credit[i] += kept_part(draws->knee_bytes, size);
    if (draws->credit[i] < 1)
      continue;
    draws->credit[i] -= 1;
    draws->deck[draws->cards_left++] = (struct sz_sample){
        .operation = (enum sz_operation)(i % SZ_OPERATION_COUNT), .size_bytes = size};
  }
  if (draws->cards_left > 1)
    gsl_ran_shuffle(draws->generator, draws->deck, (size_t)draws->cards_left, sizeof *draws->deck);
  draws->decks_dealt++;
}

struct sz_sample sz_draws_next(struct sz_draws *draws) {
  while (draws->cards_left == 0)
    deal(draws);
  return draws->deck[--draws->cards_left];
}
