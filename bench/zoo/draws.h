/* Draws the zoo's operations and sizes. No MPI here. */
#ifndef SZ_DRAWS_H
#define SZ_DRAWS_H

#include "zoo/operations.h"

#include <gsl/gsl_rng.h>

enum {
  SZ_THINNED_FROM_BYTES = 100000, /* smaller sizes are never thinned */
  SZ_PROMISED_PER_DECADE = 200,   /* samples of each operation, below SZ_THINNED_FROM_BYTES */
  SZ_STRATA = 56,
  SZ_DECK_SIZE = SZ_STRATA * SZ_OPERATION_COUNT,
};

/* A deck holds one size from each equal slice of the log scale for each operation, shuffled.
 * Sizes stay uniform on that scale, and short runs still cover it evenly. */
struct sz_draws {
  gsl_rng *generator;
  int min_size_bytes;
  int max_size_bytes;
  double knee_bytes; /* a large size is kept with probability knee / size; INFINITY keeps all */
  long decks_dealt;
  int cards_left;
  struct sz_sample deck[SZ_DECK_SIZE];
  double credit[SZ_DECK_SIZE];
};

/* What one sample of a size costs, averaged over the operations. */
typedef double sz_cost_function(const void *context, double size_bytes);

void sz_draws_start(struct sz_draws *draws, gsl_rng *generator, int min_size_bytes,
                    int max_size_bytes);

/* Sets knee_bytes so that the small decades get their samples within the budget. */
void sz_draws_thin(struct sz_draws *draws, double budget_s, sz_cost_function *cost,
                   const void *context);

/* The samples of each operation that each unthinned decade can expect from this budget. */
double sz_draws_expected_per_decade(const struct sz_draws *draws, double budget_s,
                                    sz_cost_function *cost, const void *context);

/* The time that the small sizes still need to keep their promise. */
double sz_draws_reserve_s(const struct sz_draws *draws, sz_cost_function *cost,
                          const void *context);

/* Samples of each operation in each unthinned decade, so far. */
double sz_draws_per_decade(const struct sz_draws *draws);

struct sz_sample sz_draws_next(struct sz_draws *draws);

/* The size at a position from 0 to 1 on the log scale between two sizes, both included. */
int sz_log_size(int min_size_bytes, int max_size_bytes, double position);

#endif
