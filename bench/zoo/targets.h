/* Deals the follow-ups of one round between the random draws. No MPI here. */
#ifndef SZ_TARGETS_H
#define SZ_TARGETS_H

#include "core/plan.h"
#include "zoo/operations.h"

#include <gsl/gsl_rng.h>

typedef double sz_sample_cost_function(const void *context, enum sz_operation operation,
                                       double size_bytes);

struct sz_targets {
  gsl_rng *generator;
  sz_sample_cost_function *cost;
  const void *context;
  struct sz_target *each;
  int count;
  double from_left_s; /* what is left of the budget when the round starts */
  double to_left_s;   /* and when it ends */
  long random_count;
  double random_s;
  double followed_s;
  int in_a_row;
};

/* Replaces the targets with the plan's. Expects generator, cost and context to be set. */
void sz_targets_start(struct sz_targets *targets, const struct sz_plan *plan, double from_left_s,
                      double to_left_s);
void sz_targets_free(struct sz_targets *targets);

/* Follow-ups never get more time than the random draws of their round, which anchor them. */
void sz_targets_count_random(struct sz_targets *targets, double cost_s);

/* Gives a sample that costs at most spare_s, and its aim; or SZ_AT_RANDOM if none is due. */
enum sz_aim sz_targets_next(struct sz_targets *targets, double left_s, double spare_s,
                            struct sz_sample *sample);

#endif
