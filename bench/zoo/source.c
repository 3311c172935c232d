#include "zoo/source.h"

#include "common/simulated.h"
#include "zoo/rehearsal.h"
#include "zoo/token_bucket.h"

#include <math.h>

/* Simulated time is cheap and samples are not: each one costs real time, and repeats nothing. */
static const long MOST_SAMPLES = SZ_SIMULATED ? 40000 : 10000000;

/* On a link so slow that thinning would leave no large ping-pong, a few are set aside for the rate.
 * Each may take this part of the budget. */
enum { RATE_SAMPLES = 4, LARGEST_RATE_SAMPLE_BYTES = 1 << 20 };
static const double RATE_SAMPLE_PART = 0.1;

bool sz_source_is_synchronous(const struct sz_source *source, double size_bytes) {
  return source->synchronous_from_bytes >= 0 && size_bytes >= source->synchronous_from_bytes;
}

/* Only the request of a synchronous message can arrive before its receive. */
static double late_s(const struct sz_source *source, double size_bytes) {
  return sz_source_is_synchronous(source, size_bytes)
             ? 4 * sz_pilot_arrival_s(&source->pilot, 1)
             : sz_pilot_arrival_s(&source->pilot, size_bytes);
}

static double taking_s(const struct sz_source *source, enum sz_operation operation,
                       double size_bytes) {
  double transfers = operation == SZ_PINGPONG ? 2 : 1;
  return sz_rehearsal_s(&source->pilot, size_bytes) +
         2 * source->warm_ups * source->pilot.one_way_s[0] +
         transfers * sz_pilot_one_way_s(&source->pilot, size_bytes) +
         (operation == SZ_RECV ? late_s(source, size_bytes) : 0);
}

double sz_source_cost_s(const struct sz_source *source, const struct sz_sample *sample) {
  return taking_s(source, sample->operation, sample->size_bytes);
}

/* The budget also pays for the pause after a sample. */
static double sample_cost_s(const void *context, enum sz_operation operation, double size_bytes) {
  const struct sz_source *source = context;
  return taking_s(source, operation, size_bytes) + sz_debt_expected_s(&source->pilot, size_bytes);
}

static double mean_cost_s(const void *source, double size_bytes) {
  double total_s = 0;
  for (enum sz_operation operation = 0; operation < SZ_OPERATION_COUNT; operation++)
    total_s += sample_cost_s(source, operation, size_bytes);
  return total_s / SZ_OPERATION_COUNT;
}

void sz_source_allow_follow_ups(struct sz_source *source, gsl_rng *generator) {
  source->targets =
      (struct sz_targets){.generator = generator, .cost = sample_cost_s, .context = source};
}

void sz_source_fit_budget(struct sz_source *source, double budget_s) {
  struct sz_draws *draws = &source->draws;
  sz_draws_thin(draws, budget_s, mean_cost_s, source);
  double bytes = fmin(draws->max_size_bytes, LARGEST_RATE_SAMPLE_BYTES);
  bytes *= fmin(1, RATE_SAMPLE_PART * budget_s / sample_cost_s(source, SZ_PINGPONG, bytes));
  bool is_starved = isfinite(draws->knee_bytes) &&
                    sz_draws_expected_per_decade(draws, budget_s, mean_cost_s, source) <
                        SZ_PROMISED_PER_DECADE / 2.0;
  if (is_starved && bytes >= SZ_THINNED_FROM_BYTES)
    source->rate_samples = (struct sz_rate_samples){RATE_SAMPLES, (int)bytes, budget_s};
}

/* They are spread over the run, and over a factor of two in size. */
static bool next_rate_sample(struct sz_source *source, double left_s, struct sz_sample *sample) {
  struct sz_rate_samples *wanted = &source->rate_samples;
  if (wanted->left == 0 || left_s > wanted->budget_s * (wanted->left + 1) / (RATE_SAMPLES + 1))
    return false;
  wanted->left--;
  double position = gsl_rng_uniform(source->draws.generator);
  *sample = (struct sz_sample){
      .operation = SZ_PINGPONG,
      .size_bytes = sz_log_size(wanted->largest_bytes / 2, wanted->largest_bytes, position)};
  return true;
}

/* A large sample must end in time, and leave the small sizes what they were promised. Where that
 * promise cannot be kept anyway, the knee alone limits the large ones. */
static struct sz_sample draw_affordable(struct sz_source *source, double left_s, double reserve_s) {
  double spare_s = reserve_s < 1.15 * left_s ? left_s - reserve_s : left_s;
  for (int tries = 0; tries < SZ_DECK_SIZE; tries++) {
    struct sz_sample sample = sz_draws_next(&source->draws);
    if (sample.size_bytes < SZ_THINNED_FROM_BYTES ||
        sample_cost_s(source, sample.operation, sample.size_bytes) <= spare_s)
      return sample;
  }
  return (struct sz_sample){.size_bytes = -1};
}

static struct sz_sample next_planned(const struct sz_source *source) {
  if (source->taken == source->plan.count)
    return (struct sz_sample){.size_bytes = -1};
  struct sz_plan_row row = source->plan.rows[source->taken];
  return (struct sz_sample){.operation = (enum sz_operation)row.operation,
                            .size_bytes = row.from_bytes};
}

/* How much longer the samples take than the pilot said. */
static double slowness(const struct sz_source *source) {
  return source->spent_s > 0 ? fmax(1, source->spent_s / source->expected_s) : 1;
}

double sz_source_spare_s(const struct sz_source *source, double left_s) {
  return left_s - slowness(source) * sz_draws_reserve_s(&source->draws, mean_cost_s, source);
}

bool sz_source_kept_promise(const struct sz_source *source) {
  return sz_draws_per_decade(&source->draws) >= SZ_PROMISED_PER_DECADE ||
         source->draws.min_size_bytes >= SZ_THINNED_FROM_BYTES;
}

bool sz_source_is_full(const struct sz_source *source) {
  return !source->plan.rows && source->taken >= MOST_SAMPLES;
}

int sz_source_fill(struct sz_source *source, struct sz_sample *batch, double batch_s,
                   double left_s) {
  double slow = slowness(source);
  double reserve_s = sz_draws_reserve_s(&source->draws, mean_cost_s, source);
  double filled_s = 0;
  int count = 0;
  while (count < SZ_BATCH_SIZE && (count == 0 || filled_s * slow < batch_s) &&
         !sz_source_is_full(source)) {
    struct sz_sample sample;
    double room_s = left_s / slow - filled_s;
    enum sz_aim aim = sz_targets_next(&source->targets, room_s * slow, room_s - reserve_s, &sample);
    if (aim == SZ_AT_RANDOM && source->plan.rows)
      sample = next_planned(source);
    else if (aim == SZ_AT_RANDOM && !next_rate_sample(source, left_s, &sample))
      sample = draw_affordable(source, room_s, reserve_s);
    if (sample.size_bytes < 0)
      break;
    sample.delay_s = late_s(source, sample.size_bytes);
    double cost_s = sample_cost_s(source, sample.operation, sample.size_bytes);
    if (aim == SZ_AT_RANDOM) {
      sz_targets_count_random(&source->targets, cost_s);
      source->taken++;
    }
    filled_s += cost_s;
    source->aims[count] = aim;
    batch[count++] = sample;
  }
  source->expected_s += filled_s;
  return count;
}
