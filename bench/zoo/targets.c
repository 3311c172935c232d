#include "zoo/targets.h"

#include "common/fail.h"
#include "zoo/draws.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_IN_A_ROW = 3 };

/* Samples are spread over this part of their round, so that they meet its changes of speed. */
static const double PACED_PART = 0.85;

struct sz_target {
  struct sz_plan_row row;
  int taken;
  double charged; /* in random draws: one for each sample, and its cost */
  double position;
  int next_bytes;
  double next_cost_s;
};

/* Steps of the golden ratio leave no wide gap, however few samples the time allows. */
static void advance(const struct sz_targets *targets, struct sz_target *target) {
  target->position = fmod(target->position + (sqrt(5) - 1) / 2, 1);
  target->next_bytes = sz_log_size(target->row.from_bytes, target->row.to_bytes, target->position);
  target->next_cost_s =
      targets->cost(targets->context, (enum sz_operation)target->row.operation, target->next_bytes);
}

void sz_targets_start(struct sz_targets *targets, const struct sz_plan *plan, double from_left_s,
                      double to_left_s) {
  free(targets->each);
  targets->each = sz_allocate((size_t)plan->count + 1, sizeof *targets->each);
  targets->count = plan->count;
  targets->from_left_s = from_left_s;
  targets->to_left_s = to_left_s;
  targets->random_count = 0;
  targets->random_s = targets->followed_s = 0;
  for (int i = 0; i < plan->count; i++) {
    targets->each[i].row = plan->rows[i];
    targets->each[i].position = gsl_rng_uniform(targets->generator);
    advance(targets, &targets->each[i]);
  }
}

void sz_targets_free(struct sz_targets *targets) {
  free(targets->each);
  gsl_rng_free(targets->generator);
}

void sz_targets_count_random(struct sz_targets *targets, double cost_s) {
  targets->random_count++;
  targets->random_s += cost_s;
  targets->in_a_row = 0;
}

/* Both the time and the places between the random draws are scarce. */
static double next_charge(const struct sz_targets *targets, const struct sz_target *target) {
  return target->charged + 1 +
         target->next_cost_s * (double)targets->random_count / targets->random_s;
}

static struct sz_target *least_served(struct sz_targets *targets, double progress, double spare_s) {
  struct sz_target *chosen = NULL;
  for (struct sz_target *target = targets->each; target < targets->each + targets->count;
       target++) {
    /* A sample's time depends on the one before. Those that join the fit follow a random draw. */
    if (target->taken >= target->row.samples * fmin(progress, 1) ||
        (target->row.aim == SZ_AT_PIECE && targets->in_a_row > 0))
      continue;
    if (target->next_cost_s > spare_s)
      advance(targets, target);
    else if (!chosen || next_charge(targets, target) < next_charge(targets, chosen))
      chosen = target;
  }
  return chosen;
}

enum sz_aim sz_targets_next(struct sz_targets *targets, double left_s, double spare_s,
                            struct sz_sample *sample) {
  if (targets->random_count == 0 || targets->in_a_row == MOST_IN_A_ROW)
    return SZ_AT_RANDOM;
  double progress =
      (targets->from_left_s - left_s) / (PACED_PART * (targets->from_left_s - targets->to_left_s));
  double earned_s = targets->random_s - targets->followed_s;
  double reachable_s = (earned_s + fmax(left_s - targets->to_left_s, earned_s)) / 2;
  struct sz_target *target = least_served(targets, progress, fmin(spare_s, reachable_s));
  if (!target || target->next_cost_s > earned_s)
    return SZ_AT_RANDOM;
  *sample = (struct sz_sample){.operation = (enum sz_operation)target->row.operation,
                               .size_bytes = target->next_bytes};
  target->charged = next_charge(targets, target);
  target->taken++;
  targets->followed_s += target->next_cost_s;
  targets->in_a_row++;
  advance(targets, target);
  return target->row.aim;
}
