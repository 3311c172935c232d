#include "jumbo/jumbo.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/messages.h"
#include "core/pace.h"
#include "jumbo/flows.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

enum {
  WANTED_ROUNDS = 5,
  MOST_ROUNDS = SZ_SIMULATED ? 3 : 200,
  ELEPHANTS_PER_PHASE = 10,
  FEWEST_ELEPHANTS_PER_PHASE = 6,
  MOST_ELEPHANTS_PER_PHASE = SZ_SIMULATED ? 20 : 150,
  SMALLEST_ELEPHANT_BYTES = 1 << 17,
  LARGEST_ELEPHANT_BYTES = 1 << 20,
};

static const double LONGEST_UNIT_S = 0.5;
static const double OVERRUN_PART_OF_BUDGET = 0.1;

/* Every rank holds the same phases, and shuffles them alike. */
struct jumbo {
  struct sz_phase phases[SZ_MOST_PHASES];
  int phase_count;
  int baseline_count;
  int taken;
  double unit_s; /* how long a phase of length 1 lasts */
  bool is_oversubscribed;
  gsl_rng *shuffler;
  struct sz_flow_setting setting;
  struct sz_flow_log log;
  struct sz_table samples;
  struct sz_table local;
};

/* Two pairs run in any case; more would only measure the scheduler once the cores are used up. */
static struct sz_layout lay_out(const struct sz_world *world) {
  struct sz_layout layout;
  layout.node_count = sz_world_nodes(world, layout.nodes, 4);
  layout.pair_count = sz_world_pairs(world, layout.pairs, SZ_MOST_PAIRS);
  while (layout.pair_count > 2 &&
         sz_world_is_oversubscribed(world, layout.pairs, 2 * layout.pair_count))
    layout.pair_count--;
  return layout;
}

static int list_ranks(const struct sz_phase *phase, int *ranks) {
  int count = 0;
  for (const struct sz_flow *flow = phase->flows; flow < phase->flows + phase->flow_count; flow++) {
    ranks[count++] = flow->source;
    ranks[count++] = flow->destination;
  }
  return count;
}

static void fit_budget(struct jumbo *jumbo, double budget_s, double s_per_byte) {
  double lengths = 0;
  for (int i = 0; i < jumbo->phase_count; i++)
    lengths += jumbo->phases[i].length;
  double unit_s = fmin(budget_s / (1.2 * WANTED_ROUNDS * lengths), LONGEST_UNIT_S);
  double bytes = unit_s / ELEPHANTS_PER_PHASE / s_per_byte;
  bytes = fmin(fmax(bytes, SMALLEST_ELEPHANT_BYTES), LARGEST_ELEPHANT_BYTES);
  jumbo->setting.elephant_bytes = (int)bytes;
  jumbo->unit_s = fmin(fmax(unit_s, FEWEST_ELEPHANTS_PER_PHASE * bytes * s_per_byte),
                       MOST_ELEPHANTS_PER_PHASE * bytes * s_per_byte);
}

static void open_jumbo(struct sz_task *task) {
  struct sz_run *run = task->run;
  struct jumbo *jumbo = task->state = sz_allocate(1, sizeof *jumbo);
  struct sz_layout layout = lay_out(&run->world);
  jumbo->phase_count = sz_phases_list(&layout, jumbo->phases);
  jumbo->baseline_count = sz_phases_baselines(&layout);
  /* Quiet phases wait like loaded ones, or the way of waiting would pass for contention. */
  for (int i = 0, ranks[2 * SZ_MOST_PAIRS]; i < jumbo->phase_count; i++)
    jumbo->is_oversubscribed |=
        sz_world_is_oversubscribed(&run->world, ranks, list_ranks(&jumbo->phases[i], ranks));
  fit_budget(jumbo, task->budget_s, sz_pace_s_per_byte(run));
  bool is_local = layout.pair_count > 1 && run->world.rank == layout.pairs[2];
  sz_run_reserve(run, run->world.rank == 0 || is_local ? SZ_LARGEST_LOCAL_BYTES
                                                       : LARGEST_ELEPHANT_BYTES);
  char *name = sz_format("jumbo %d", run->world.rank);
  jumbo->setting.generator = sz_run_generator(run, name);
  free(name);
  jumbo->setting.run = run;
  jumbo->shuffler = sz_run_generator(run, "jumbo");
  if (run->world.rank != 0)
    return;
  sz_metadata_set(&task->metadata, "Waiting", jumbo->is_oversubscribed ? "yielding" : "blocking");
  if (jumbo->is_oversubscribed)
    fputs("jumbo's ranks outnumber the cores, so they wait by yielding\n", stderr);
  sz_table_open(
      &jumbo->samples, run->options.output, "jumbo",
      "round,phase,test,flow,traffic,source,destination,pacing,size_bytes,pause_s,start_s,"
      "duration_s");
  sz_table_open(&jumbo->local, run->options.output, "local",
                "operation,size_bytes,start_s,duration_s");
}

static const struct sz_flow *own_flow(const struct sz_phase *phase, int rank) {
  for (int i = 0; i < phase->flow_count; i++)
    if (phase->flows[i].source == rank || phase->flows[i].destination == rank)
      return &phase->flows[i];
  return NULL;
}

/* Rank 0 gives the word once all are awake and connected. Their clocks count from that word. */
static void start_together(const struct sz_phase *phase, int rank) {
  const struct sz_flow *flow = own_flow(phase, rank);
  if (flow && rank == flow->source) {
    sz_signal(flow->destination);
    sz_await_signal(flow->destination);
  } else if (flow) {
    sz_await_signal(flow->source);
    sz_signal(flow->source);
  }
  if (rank != 0) {
    sz_signal(0);
    sz_await_signal(0);
    return;
  }
  int ranks[2 * SZ_MOST_PAIRS];
  int count = list_ranks(phase, ranks);
  for (int i = 0; i < count; i++)
    if (ranks[i] != 0)
      sz_await_signal(ranks[i]);
  for (int i = count - 1; i >= 0; i--)
    if (ranks[i] != 0)
      sz_signal(ranks[i]);
}

static void write_log(struct jumbo *jumbo, const struct sz_phase *phase, int index, double origin) {
  const struct sz_flow *flow = &phase->flows[index];
  const struct sz_flow_sample *end = jumbo->log.samples + jumbo->log.count;
  for (const struct sz_flow_sample *s = jumbo->log.samples; s < end; s++) {
    if (flow->traffic == SZ_LOCAL)
      fprintf(jumbo->local.file, "pingpong,%d,%.6f,%.6e\n", s->size_bytes, origin + s->start_s,
              s->duration_s);
    else
      fprintf(jumbo->samples.file, "%d,%d,%s,%d,%s,%d,%d,%g,%d,%.3e,%.7f,%.6e\n",
              jumbo->taken / jumbo->phase_count + 1, jumbo->taken + 1, phase->test, index + 1,
              SZ_TRAFFIC_NAMES[flow->traffic], flow->source, flow->destination, flow->pacing,
              s->size_bytes, s->pause_s, origin + s->start_s, s->duration_s);
  }
  sz_table_flush(flow->traffic == SZ_LOCAL ? &jumbo->local : &jumbo->samples);
}

/* Against the pace, so that a phase's luck with its random sizes cancels out. */
static void add_evidence(struct sz_task *task, const struct sz_flow_log *log, int cell) {
  for (const struct sz_flow_sample *s = log->samples; s < log->samples + log->count; s++)
    sz_evidence_add(&task->evidence, cell,
                    s->duration_s / (task->run->latency_s + s->size_bytes * task->run->s_per_byte));
}

/* Rank 0 asks for each log in turn. Its own, if it has one, is the subject's and comes first. */
static void collect_logs(struct sz_task *task, const struct sz_phase *phase, int rank,
                         double origin) {
  struct jumbo *jumbo = task->state;
  struct sz_flow_log *log = &jumbo->log;
  for (int i = 0; i < phase->flow_count; i++) {
    int logger = sz_flow_logger(&phase->flows[i]);
    if (rank == logger && rank != 0)
      sz_send(log->samples, log->count * (int)sizeof *log->samples, 0, SZ_TAG_ORDER);
    if (rank == 0 && logger != 0)
      log->count = sz_receive_any_size(log->samples, sizeof log->samples, logger, SZ_TAG_ORDER) /
                   (int)sizeof *log->samples;
    if (rank == 0)
      write_log(jumbo, phase, i, origin);
    if (rank == 0 && i == 0)
      add_evidence(task, log, phase->number);
  }
}

static void run_phase(struct sz_task *task, const struct sz_phase *phase, int rank) {
  struct jumbo *jumbo = task->state;
  const struct sz_flow *flow = own_flow(phase, rank);
  jumbo->setting.length_s = phase->length * jumbo->unit_s;
  sz_set_yielding(true);
  if (flow || rank == 0)
    start_together(phase, rank);
  double origin = sz_now();
  sz_set_yielding(jumbo->is_oversubscribed);
  if (flow)
    sz_flow_run(flow, &jumbo->setting, &jumbo->log);
  else
    sz_sleep(jumbo->setting.length_s);
  sz_set_yielding(true);
  collect_logs(task, phase, rank, origin);
}

/* A turn is one phase, whatever its length, unless it would end well past the budget. */
static bool take_jumbo_turn(struct sz_task *task, double turn_s, double left_s) {
  (void)turn_s;
  struct jumbo *jumbo = task->state;
  int position = jumbo->taken % jumbo->phase_count;
  /* The first round may be the only one, and cut short: it starts with the baselines. */
  int kept = jumbo->taken == 0 ? jumbo->baseline_count : 0;
  if (position == 0)
    gsl_ran_shuffle(jumbo->shuffler, jumbo->phases + kept, (size_t)(jumbo->phase_count - kept),
                    sizeof *jumbo->phases);
  const struct sz_phase *phase = &jumbo->phases[position];
  if (phase->length * jumbo->unit_s <= left_s + OVERRUN_PART_OF_BUDGET * task->budget_s)
    run_phase(task, phase, task->run->world.rank);
  return ++jumbo->taken < MOST_ROUNDS * jumbo->phase_count;
}

static void close_jumbo(struct sz_task *task) {
  struct jumbo *jumbo = task->state;
  if (task->run->world.rank == 0) {
    sz_table_finish(&jumbo->samples, &task->metadata, "Samples");
    sz_table_finish(&jumbo->local, &task->metadata, "Samples-local");
  }
  gsl_rng_free(jumbo->setting.generator);
  gsl_rng_free(jumbo->shuffler);
  free(jumbo);
}

const struct sz_experiment SZ_JUMBO = {
    .name = "jumbo",
    .weight = 2,
    .open = open_jumbo,
    .take_turn = take_jumbo_turn,
    .close = close_jumbo,
    .goal = 0.1,
};
