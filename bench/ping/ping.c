#include "ping/ping.h"

#include "capture/capture.h"
#include "capture/wall_clock.h"
#include "common/fail.h"
#include "common/simulated.h"
#include "core/messages.h"
#include "ping/deck.h"
#include "ping/tables.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum {
  ROUND_TRIPS_PER_BATCH = 9,
  MOST_BATCHES = 40,
  MOST_MESSAGES = SZ_SIMULATED ? 10000 : 250000
};

enum { RING_BYTES = 8 << 20 }; /* holds the packets of one series */

/* Shared memory could fill a disk. Paced, the samples stay few and still span the zoo's turns. */
static const double MESSAGES_PER_SECOND = 30000;

/* Starting and stopping a capture takes milliseconds. */
static const double SHORTEST_TURN_S = 0.15;

/* Under Nagle's algorithm every series lasts 40 ms, and a summary needs one of each cell. */
static const double FIRST_GRID_GRACE_S = 0.4;

struct ping {
  struct sz_pair pair;
  bool is_oversubscribed;
  struct sz_carrier carrier;
  struct sz_capture *capture;
  struct sz_decks plain; /* apart, so that the series with and without a capture are alike */
  struct sz_decks captured;
  gsl_rng *generator;
  struct sz_ping_tables tables;
  struct sz_series series;
};

static void take_buffers(struct ping *ping, const struct sz_run *run) {
  sz_set_yielding(ping->is_oversubscribed);
  ping->pair.outgoing = run->outgoing;
  ping->pair.incoming = run->incoming;
}

static double batch_latency_s(const struct sz_pair *pair) {
  double one_way_s[ROUND_TRIPS_PER_BATCH];
  for (int i = 0; i < ROUND_TRIPS_PER_BATCH; i++) {
    struct sz_sample sample = {.operation = SZ_PINGPONG};
    sz_sample_take(pair, &sample);
    one_way_s[i] = sample.duration_s / 2;
  }
  return gsl_stats_median(one_way_s, 1, ROUND_TRIPS_PER_BATCH);
}

/* The lower quartile of several batches: every sleep is a multiple of it, so it must not come from
 * a spell in which the scheduler has put both ranks on one core. */
static double measure_latency_s(const struct sz_pair *pair, double budget_s) {
  double medians_s[MOST_BATCHES];
  size_t count = 0;
  double end = sz_now() + budget_s / 10;
  for (bool goes_on = true; goes_on;) {
    medians_s[count++] = batch_latency_s(pair);
    goes_on = count < MOST_BATCHES && sz_now() < end;
    sz_pair_share(pair, &goes_on, sizeof goes_on);
    if (pair->leads)
      sz_await_signal(pair->peer);
    else
      sz_signal(pair->peer);
  }
  return fmax(gsl_stats_select(medians_s, 1, count, count / 4), 1e-9);
}

static struct sz_grid_axis or_default(const struct sz_grid_axis *axis, struct sz_grid_axis usual) {
  return axis->count ? *axis : usual;
}

static void prepare_leader(struct sz_task *task, const struct sz_ping_design *design,
                           double peer_origin_s) {
  struct ping *ping = task->state;
  const struct sz_options *options = &task->run->options;
  struct sz_metadata *metadata = &task->metadata;
  sz_decks_fill(&ping->plain, design);
  ping->captured = ping->plain;
  ping->generator = sz_run_generator(task->run, "ping");
  sz_ping_tables_open(&ping->tables, options->output);
  sz_metadata_set(metadata, "Waiting", ping->is_oversubscribed ? "yielding" : "blocking");
  sz_metadata_set(metadata, "Latency-Seconds", "%.6g", design->latency_s);
  sz_metadata_set(metadata, "Sender-Clock-Origin-Seconds", "%.9f", sz_clock_origin_s());
  sz_metadata_set(metadata, "Receiver-Clock-Origin-Seconds", "%.9f", peer_origin_s);
  sz_metadata_set(metadata, "Epoch-Seconds", "%ld", ping->tables.epoch_s);
  sz_carrier_record(&ping->carrier, metadata);
  ping->capture = sz_capture_open(&ping->carrier, options, "ping", RING_BYTES, metadata);
  sz_capture_listen(ping->capture, false);
}

static void open_ping(struct sz_task *task) {
  struct sz_run *run = task->run;
  if (run->world.rank > 1)
    return;
  struct ping *ping = task->state = sz_allocate(1, sizeof *ping);
  ping->pair =
      (struct sz_pair){.peer = 1 - run->world.rank, .leads = run->world.rank == 0, .warm_ups = 1};
  ping->is_oversubscribed = sz_world_is_oversubscribed(&run->world, (const int[]){0, 1}, 2);
  struct sz_ping_design design = {
      .sizes = or_default(&run->options.ping_sizes, (struct sz_grid_axis){3, {2, 200, 2000}}),
      .sleeps = or_default(&run->options.ping_sleeps, (struct sz_grid_axis){3, {0, 1, 10}}),
      .budget_s = task->budget_s};
  double largest = gsl_stats_max(design.sizes.values, 1, (size_t)design.sizes.count);
  int largest_bytes = (int)fmax(largest, SZ_LARGEST_RUNG_BYTES);
  sz_run_reserve(run, largest_bytes);
  take_buffers(ping, run);
  sz_carrier_find(&ping->carrier, run->world.rank);
  design.latency_s = measure_latency_s(&ping->pair, task->budget_s);
  sz_pilot_measure(&design.pilot, &ping->pair, largest_bytes, task->budget_s);
  double origin_s = sz_clock_origin_s();
  if (!ping->pair.leads) {
    sz_await_signal(ping->pair.peer);
    sz_send(&origin_s, sizeof origin_s, ping->pair.peer, SZ_TAG_ORDER);
    return;
  }
  sz_signal(ping->pair.peer);
  sz_receive(&origin_s, sizeof origin_s, ping->pair.peer, SZ_TAG_ORDER);
  prepare_leader(task, &design, origin_s);
}

static bool has_whole_grid(const struct sz_decks *decks) {
  return decks->of[SZ_GRID].dealt >= decks->of[SZ_GRID].count;
}

/* The decks that go first, since ping-summary.csv counts on them. */
static struct sz_decks *main_decks(struct ping *ping) {
  return ping->capture ? &ping->captured : &ping->plain;
}

static void add_evidence(struct sz_evidence *evidence, const struct sz_series *series) {
  const struct sz_series_order *order = &series->order;
  for (int i = 0; order->kind == SZ_GRID && i < order->messages; i++)
    sz_evidence_add(evidence, order->card,
                    series->sender.calls[i].end_s - series->sender.calls[i].start_s);
}

/* Returns what the series cost: its time, or its part of the pace if that is more. */
static double lead_series(struct sz_task *task, struct sz_decks *decks) {
  struct ping *ping = task->state;
  struct sz_series_order *order = &ping->series.order;
  double start = sz_now();
  *order = sz_decks_deal(decks, ping->generator);
  sz_pair_share(&ping->pair, order, sizeof *order);
  sz_series_take(&ping->series, &ping->pair, ping->carrier.connection);
  sz_capture_drain(ping->capture);
  sz_ping_tables_add(&ping->tables, &ping->series, decks == &ping->captured);
  if (decks == &ping->plain)
    add_evidence(&task->evidence, &ping->series);
  double cost_s = fmax(sz_now() - start, order->messages / MESSAGES_PER_SECOND);
  decks->of[order->kind].cost_s += cost_s;
  return cost_s;
}

static void lead_turn(struct sz_task *task, double turn_s) {
  struct ping *ping = task->state;
  double end = sz_now() + turn_s;
  struct sz_decks *decks = main_decks(ping);
  if (has_whole_grid(decks) && sz_decks_cost_s(decks) > sz_decks_cost_s(&ping->plain))
    decks = &ping->plain;
  sz_capture_listen(ping->capture, decks == &ping->captured);
  double cost_s = 0;
  double grace_s = ping->tables.series_count == 0 ? FIRST_GRID_GRACE_S : 0;
  do
    cost_s += lead_series(task, decks);
  while (has_whole_grid(decks) ? sz_now() < end && cost_s < turn_s : sz_now() < end + grace_s);
  sz_capture_listen(ping->capture, false);
  sz_sleep(end - sz_now());
  ping->series.order.messages = 0;
  sz_pair_share(&ping->pair, &ping->series.order, sizeof ping->series.order);
  sz_await_signal(ping->pair.peer); /* or Nagle's algorithm would hold the next turn's order back */
}

static void follow_turn(struct ping *ping) {
  for (;;) {
    sz_pair_share(&ping->pair, &ping->series.order, sizeof ping->series.order);
    if (ping->series.order.messages == 0)
      break;
    sz_series_take(&ping->series, &ping->pair, NULL);
  }
  sz_signal(ping->pair.peer);
}

static bool take_ping_turn(struct sz_task *task, double turn_s, double left_s) {
  struct ping *ping = task->state;
  if (!ping) {
    sz_sleep(turn_s);
    return true;
  }
  take_buffers(ping, task->run);
  if (ping->pair.leads)
    lead_turn(task, fmin(left_s, fmax(turn_s, SHORTEST_TURN_S)));
  else
    follow_turn(ping);
  return ping->tables.message_count < MOST_MESSAGES;
}

static void close_ping(struct sz_task *task) {
  struct ping *ping = task->state;
  if (ping && ping->pair.leads) {
    const struct sz_deck *grid = &main_decks(ping)->of[SZ_GRID];
    sz_metadata_set(&task->metadata, "Grid-Cells", "%d", grid->count);
    sz_capture_close(ping->capture, &task->metadata);
    sz_ping_tables_close(&ping->tables, &task->metadata);
    gsl_rng_free(ping->generator);
  }
  free(ping);
}

const struct sz_experiment SZ_PING = {
    .name = "ping",
    .weight = 1,
    .open = open_ping,
    .take_turn = take_ping_turn,
    .close = close_ping,
    .goal = 0.1,
};
