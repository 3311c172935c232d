#include "zoo/zoo.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/messages.h"
#include "zoo/calls.h"
#include "zoo/rehearsal.h"
#include "zoo/rounds.h"
#include "zoo/stalls.h"
#include "zoo/thresholds.h"
#include "zoo/token_bucket.h"

#include <math.h>
#include <stdlib.h>

/* The threshold search covers at least this much, whatever the zoo's range. */
enum { SEARCHED_BYTES = 1 << 20, SEARCHED_ON_SLOW_LINK_BYTES = 1 << 17 };

/* Whatever the budget, it goes on towards SEARCHED_BYTES while one message takes less than this.
 * It stops at the eager limit, so it pays for such messages only where that is high. */
static const double LONGEST_SEARCHED_S = 1;

static const double CALLS_PART_OF_BUDGET = 0.02;
static const double LONGEST_BATCH_S = 0.05;

struct zoo {
  struct sz_pair pair;
  bool is_oversubscribed;
  struct sz_source source;
  struct sz_rounds rounds;
  struct sz_table samples;
  struct sz_table calls;
  double calls_spent_s;
  struct sz_stalls stalls;
  int previous_bytes;
};

static void record_threshold(struct sz_metadata *metadata, const char *key, int bytes) {
  if (bytes == SZ_NO_SUCH_MODE)
    sz_metadata_set(metadata, key, "none");
  else
    sz_metadata_set(metadata, key, "%d", bytes);
}

static int searchable_bytes(const struct sz_pilot *pilot, int bytes, double longest_s) {
  while (bytes > SEARCHED_ON_SLOW_LINK_BYTES && !SZ_SIMULATED &&
         sz_pilot_one_way_s(pilot, bytes) > longest_s)
    bytes = (int)fmax(bytes * 0.9, SEARCHED_ON_SLOW_LINK_BYTES);
  return bytes;
}

static void find_thresholds(struct sz_task *task, struct zoo *zoo) {
  const struct sz_pilot *pilot = &zoo->source.pilot;
  int cheap = searchable_bytes(pilot, task->run->buffer_bytes, task->budget_s / 300);
  int limit = (int)fmax(cheap, searchable_bytes(pilot, SEARCHED_BYTES, LONGEST_SEARCHED_S));
  struct sz_table trials = {0};
  if (zoo->pair.leads)
    sz_table_open(&trials, task->run->options.output, "thresholds", SZ_THRESHOLDS_HEADER);
  struct sz_thresholds found = sz_thresholds_find(&zoo->pair, pilot, limit, cheap, &trials);
  zoo->source.synchronous_from_bytes = found.synchronous_from_bytes;
  if (!zoo->pair.leads)
    return;
  sz_table_close(&trials);
  record_threshold(&task->metadata, "Detached-From-Bytes", found.detached_from_bytes);
  record_threshold(&task->metadata, "Synchronous-From-Bytes", found.synchronous_from_bytes);
  sz_metadata_set(&task->metadata, "Thresholds-Searched-To-Bytes", "%d", limit);
}

static void name_traps(struct sz_task *task, const struct zoo *zoo) {
  sz_metadata_set(&task->metadata, "Waiting", zoo->is_oversubscribed ? "yielding" : "blocking");
  if (zoo->is_oversubscribed)
    sz_metadata_warn(&task->metadata, "shared_core",
                     "two ranks on one core: ranks 0 and 1 take turns on it, so small messages "
                     "time the scheduler, not the network. Give each its own core (check the "
                     "launcher's binding options and taskset)");
  if (!SZ_SIMULATED && task->run->clock.resolution_s > zoo->source.pilot.one_way_s[0])
    sz_metadata_warn(&task->metadata, "coarse_timer",
                     "the timer is too coarse: one step is longer than a small "
                     "message's one-way time");
}

static void prepare_leader(struct sz_task *task, struct zoo *zoo, const struct sz_plan *plan,
                           double budget_s) {
  const struct sz_options *options = &task->run->options;
  sz_draws_start(&zoo->source.draws, sz_run_generator(task->run, "zoo"), options->min_size_bytes,
                 options->max_size_bytes);
  sz_source_allow_follow_ups(&zoo->source, sz_run_generator(task->run, "followup"));
  double random_s = sz_rounds_open(&zoo->rounds, task, &zoo->source, plan, budget_s);
  sz_source_fit_budget(&zoo->source, random_s * (1 - CALLS_PART_OF_BUDGET));
  struct sz_metadata *metadata = &task->metadata;
  sz_metadata_set(metadata, "Min-Size-Bytes", "%d", options->min_size_bytes);
  sz_metadata_set(metadata, "Max-Size-Bytes", "%d", options->max_size_bytes);
  if (zoo->source.plan.rows || isinf(zoo->source.draws.knee_bytes))
    sz_metadata_set(metadata, "Thinning", "none");
  else
    sz_metadata_set(metadata, "Thinning",
                    "from %d bytes, a size is kept with probability min(1, %.0f / size)",
                    SZ_THINNED_FROM_BYTES, zoo->source.draws.knee_bytes);
  sz_table_open(&zoo->samples, options->output, "zoo", SZ_ZOO_HEADER);
  sz_table_open(&zoo->calls, options->output, "calls", SZ_CALLS_HEADER);
}

static char *check_options(const struct sz_options *options) {
  if (options->precision_percent > 0 && options->only && !sz_options_name(options, "zoo"))
    return sz_format("--precision is about the zoo, which --only leaves out");
  if (!options->wants_dry_run) /* only rank 0's node needs to see the plan */
    return NULL;
  struct sz_plan plan = {0};
  char *problem = NULL;
  if (options->plan)
    problem = sz_plan_read(&plan, options->plan, SZ_OPERATION_NAMES, SZ_OPERATION_COUNT);
  free(plan.rows);
  return problem;
}

/* Returns the largest size that the zoo will then send. */
static int read_plan(const struct sz_options *options, struct sz_plan *plan) {
  const char *problem = sz_plan_read(plan, options->plan, SZ_OPERATION_NAMES, SZ_OPERATION_COUNT);
  if (problem)
    sz_fail("%s", problem);
  return (int)fmax(plan->max_size_bytes, plan->lists_follow_ups ? options->max_size_bytes : 0);
}

static void open_zoo(struct sz_task *task) {
  struct sz_run *run = task->run;
  if (run->world.rank > 1)
    return;
  double start = sz_now();
  struct zoo *zoo = task->state = sz_allocate(1, sizeof *zoo);
  zoo->pair = (struct sz_pair){.peer = 1 - run->world.rank, .leads = run->world.rank == 0};
  zoo->is_oversubscribed = sz_world_is_oversubscribed(&run->world, (const int[]){0, 1}, 2);
  sz_set_yielding(zoo->is_oversubscribed);
  int largest = run->options.max_size_bytes;
  struct sz_plan plan = {0};
  if (zoo->pair.leads && run->options.plan)
    largest = read_plan(&run->options, &plan);
  if (!plan.lists_follow_ups)
    zoo->source.plan = plan;
  sz_pair_share(&zoo->pair, &largest, sizeof largest);
  sz_run_reserve(run, largest > SEARCHED_BYTES ? largest : SEARCHED_BYTES);
  zoo->pair.outgoing = run->outgoing;
  zoo->pair.incoming = run->incoming;
  zoo->pair.warm_ups = 1;
  sz_pilot_measure(&zoo->source.pilot, &zoo->pair, run->buffer_bytes, task->budget_s);
  /* Cold caches cost microseconds, which only a fast network notices. */
  if (!SZ_SIMULATED && zoo->source.pilot.one_way_s[0] < task->budget_s * 1e-5)
    zoo->pair.warm_ups = 4;
  zoo->source.warm_ups = zoo->pair.warm_ups;
  find_thresholds(task, zoo);
  if (zoo->pair.leads) {
    name_traps(task, zoo);
    prepare_leader(task, zoo, &plan, task->budget_s - sz_task_opening_s(task, sz_now() - start));
  }
  if (plan.lists_follow_ups)
    free(plan.rows);
}

struct batch {
  int count; /* 0 ends the turn */
  bool times_calls;
  struct sz_sample samples[SZ_BATCH_SIZE];
};

static void take_sample(struct zoo *zoo, struct sz_sample *sample) {
  const struct sz_pilot *pilot = &zoo->source.pilot;
  double start = SZ_SIMULATED ? 0 : sz_now();
  sz_rehearse(&zoo->pair, pilot, sample->size_bytes);
  sz_sample_take(&zoo->pair, sample);
  if (!SZ_SIMULATED && zoo->pair.leads && sample->size_bytes < SZ_STALLS_BELOW_BYTES)
    sz_stalls_add(&zoo->stalls, sz_now() - start, sz_source_cost_s(&zoo->source, sample),
                  sz_debt_longest_s(pilot, zoo->previous_bytes));
  zoo->previous_bytes = sample->size_bytes;
  if (zoo->pair.leads)
    sz_debt_await(pilot, sample, sz_source_is_synchronous(&zoo->source, sample->size_bytes));
}

/* A cell is an operation in an octave of sizes, against the pilot's time for each size. */
static void add_evidence(struct sz_evidence *evidence, const struct sz_source *source,
                         const struct batch *batch) {
  for (int i = 0; i < batch->count; i++) {
    const struct sz_sample *sample = &batch->samples[i];
    int octave = (int)log2(sample->size_bytes + 1.0);
    bool travels =
        sample->operation == SZ_PINGPONG ||
        (sample->operation != SZ_ISEND && sz_source_is_synchronous(source, sample->size_bytes));
    double expected_s = travels ? sz_pilot_one_way_s(&source->pilot, sample->size_bytes) : 1;
    if (source->aims[i] == SZ_AT_RANDOM)
      sz_evidence_add(evidence, octave * SZ_OPERATION_COUNT + (int)sample->operation,
                      sample->duration_s / expected_s);
  }
}

static void take_batch(struct sz_task *task, struct batch *batch) {
  struct zoo *zoo = task->state;
  double rest_s = task->run->options.rest_s;
  double start = sz_now();
  sz_pair_share(&zoo->pair, batch->samples, batch->count * (int)sizeof *batch->samples);
  for (int i = 0; i < batch->count; i++) {
    if (rest_s > 0)
      sz_sleep(rest_s);
    take_sample(zoo, &batch->samples[i]);
  }
  double end = sz_now();
  zoo->source.spent_s += end - start;
  if (batch->times_calls) {
    sz_calls_measure(&zoo->pair, &zoo->calls);
    zoo->calls_spent_s += sz_now() - end;
  }
  if (!zoo->pair.leads)
    return;
  sz_rounds_record(&zoo->rounds, &zoo->samples, batch->samples, batch->count);
  sz_table_flush(&zoo->calls);
  add_evidence(&task->evidence, &zoo->source, batch);
}

static bool take_zoo_turn(struct sz_task *task, double turn_s, double left_s) {
  struct zoo *zoo = task->state;
  if (!zoo) {
    sz_sleep(turn_s);
    return true;
  }
  sz_set_yielding(zoo->is_oversubscribed);
  zoo->pair.outgoing = task->run->outgoing;
  zoo->pair.incoming = task->run->incoming;
  /* The rounds are timed by the zoo's own budget. What it was given comes after them. */
  if (left_s - task->given_s > turn_s)
    left_s -= task->given_s;
  task->has_duties = zoo->pair.leads && sz_rounds_have_duties(&zoo->rounds);
  struct batch batch;
  double start = sz_now();
  for (;;) {
    double used_s = sz_now() - start;
    batch.count = 0;
    batch.times_calls = zoo->calls_spent_s <= CALLS_PART_OF_BUDGET * zoo->source.spent_s;
    if (zoo->pair.leads && used_s < turn_s)
      batch.count = sz_source_fill(&zoo->source, batch.samples,
                                   fmin(LONGEST_BATCH_S, turn_s - used_s), left_s - used_s);
    sz_pair_share(&zoo->pair, &batch, offsetof(struct batch, samples));
    if (batch.count == 0)
      return used_s >= turn_s && sz_rounds_advance(&zoo->rounds, left_s - used_s);
    take_batch(task, &batch);
  }
}

static void check_coverage(struct sz_task *task, const struct sz_source *source) {
  char *shortfall = NULL;
  double per_decade = floor(sz_draws_per_decade(&source->draws));
  if (source->plan.rows && source->taken < source->plan.count)
    shortfall = sz_format("the budget ended after %ld of the plan's %d samples", source->taken,
                          source->plan.count);
  if (!source->plan.rows && !sz_source_kept_promise(source))
    shortfall = sz_format("the budget was too short for this network: about %.0f samples of each "
                          "operation in a decade of sizes, not %d. Raise --budget",
                          per_decade, SZ_PROMISED_PER_DECADE);
  if (shortfall)
    sz_metadata_warn(&task->metadata, "short_budget", shortfall);
  free(shortfall);
}

static void close_zoo(struct sz_task *task) {
  struct zoo *zoo = task->state;
  if (zoo && zoo->pair.leads) {
    check_coverage(task, &zoo->source);
    sz_stalls_record(&zoo->stalls, &task->metadata);
    sz_metadata_set(&task->metadata, "Samples", "%ld", zoo->source.taken);
    sz_rounds_close(&zoo->rounds);
    sz_targets_free(&zoo->source.targets);
    sz_table_close(&zoo->samples);
    sz_table_finish(&zoo->calls, &task->metadata, "Samples-calls");
    gsl_rng_free(zoo->source.draws.generator);
    free(zoo->source.plan.rows);
  }
  free(zoo);
}

const struct sz_experiment SZ_ZOO = {
    .name = "zoo",
    .weight = 3,
    .open = open_zoo,
    .take_turn = take_zoo_turn,
    .close = close_zoo,
    .check = check_options,
    .goal = SZ_ZOO_GOAL,
    .seeks_precision = true,
};
