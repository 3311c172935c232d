/* What messages cost the processors, and who must be inside MPI for them to move: between the zoo's
 * two ranks, and between two ranks of one node. The runtime's mechanisms are set from it. */
#include "costs/costs.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/experiment.h"
#include "core/messages.h"
#include "costs/probes.h"
#include "costs/stations.h"
#include "zoo/rehearsal.h"
#include "zoo/thresholds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BYTES = 4 << 20, LARGEST_EAGER_BYTES = 1 << 17, ELEPHANT_BYTES = 1 << 18 };
enum { MOST_ROUNDS = SZ_SIMULATED ? 150 : 2000, MOST_ELEPHANT_ROUNDS = 25 };

/* One message of a random size may take this part of the budget, and the elephants' tests this. */
static const double LONGEST_MESSAGE_PART = 0.001;
static const double ELEPHANTS_PART = 0.25;

/* How long an absent peer stays out of MPI. */
static const double AWAY_ONE_WAYS = 3;

enum sizes { ANY_SIZE, EAGER_SIZES, BUCKET_SIZES, ELEPHANT };

struct test {
  const char *name;
  enum sizes sizes;
  bool is_for[SZ_STATION_COUNT];
  double (*probe)(const struct sz_probing *probing, int bytes); /* or else the zoo's operation */
  enum sz_operation operation;
};

static const struct test TESTS[] = {
    {"clean", ANY_SIZE, {true, true}, .probe = sz_probe_clean},
    {"fresh", ANY_SIZE, {true, true}, .probe = sz_probe_fresh},
    {"exchange", ANY_SIZE, {true, true}, .probe = sz_probe_exchange},
    {"next_send", EAGER_SIZES, {true, true}, .probe = sz_probe_next_send},
    {"next_recv", EAGER_SIZES, {true, true}, .probe = sz_probe_next_recv},
    {"send", ANY_SIZE, {false, true}, .operation = SZ_SEND},
    {"isend", ANY_SIZE, {false, true}, .operation = SZ_ISEND},
    {"recv", ANY_SIZE, {false, true}, .operation = SZ_RECV},
    {"rested", BUCKET_SIZES, {true, false}, .probe = sz_probe_rested},
    {"drained", BUCKET_SIZES, {true, false}, .probe = sz_probe_drained},
    {"elephant", ELEPHANT, {true, true}, .probe = sz_probe_clean},
    {"sender_away", ELEPHANT, {true, true}, .probe = sz_probe_sender_away},
    {"receiver_away", ELEPHANT, {true, true}, .probe = sz_probe_receiver_away},
    {"polled_send", ELEPHANT, {true, true}, .probe = sz_probe_polled_send},
    {"polled_recv", ELEPHANT, {true, true}, .probe = sz_probe_polled_recv},
};

enum { TEST_COUNT = sizeof TESTS / sizeof *TESTS };

struct station {
  int partner; /* of rank 0 */
  struct sz_probing probing;
  int largest_bytes;
  int rounds, elephant_rounds;
  double elephants_s, spent_s;
};

struct costs {
  struct station stations[SZ_STATION_COUNT];
  int turns;
  double phase; /* see next_round */
  struct sz_table table;
};

/* All the tests of a round that can take the same size do so, so that they can be compared. */
struct round {
  double position; /* in each range of sizes, from 0 to 1; negative ends the turn */
  bool has_elephants;
};

static void find_inside_thresholds(struct sz_task *task, const struct station *station) {
  const struct sz_probing *probing = &station->probing;
  struct sz_thresholds found = sz_thresholds_find(
      &probing->pair, &probing->pilot, station->largest_bytes, station->largest_bytes, NULL);
  if (probing->pair.leads && found.synchronous_from_bytes != SZ_NO_SUCH_MODE)
    sz_metadata_set(&task->metadata, "Inside-Synchronous-From-Bytes", "%d",
                    found.synchronous_from_bytes);
}

static void open_station(struct sz_task *task, struct station *station) {
  struct sz_run *run = task->run;
  int largest = (int)fmin(run->options.max_size_bytes, LARGEST_BYTES);
  sz_run_reserve(run, largest);
  station->probing.pair = sz_seat(run, station->partner);
  struct sz_pilot *pilot = &station->probing.pilot;
  sz_pilot_measure(pilot, &station->probing.pair, largest, task->budget_s);
  while (largest > 1 << 15 &&
         sz_pilot_one_way_s(pilot, largest) > LONGEST_MESSAGE_PART * task->budget_s)
    largest /= 2;
  station->largest_bytes = largest;
}

static void open_costs(struct sz_task *task) {
  struct sz_run *run = task->run;
  struct costs *costs = task->state = sz_allocate(1, sizeof *costs);
  for (enum sz_station place = SZ_PAIR; place < SZ_STATION_COUNT; place++) {
    struct station *station = &costs->stations[place];
    station->partner = sz_station_partner(&run->world, place);
    if (sz_takes_part(station->partner, run->world.rank)) {
      open_station(task, station);
      if (place == SZ_INSIDE)
        find_inside_thresholds(task, station);
    }
    sz_announce(&station->rounds, sizeof station->rounds, SZ_TAG_TURN); /* the others idle */
  }
  if (run->world.rank != 0)
    return;
  gsl_rng *generator = sz_run_generator(run, "costs");
  costs->phase = gsl_rng_uniform(generator);
  gsl_rng_free(generator);
  sz_table_open(&costs->table, run->options.output, "costs",
                "place,test,size_bytes,away_s,start_s,duration_s");
}

static int size_for(const struct test *test, const struct station *station,
                    const struct sz_options *options, double position) {
  if (test->sizes == ELEPHANT)
    return (int)fmin(ELEPHANT_BYTES, options->max_size_bytes);
  double largest = station->largest_bytes;
  if (test->sizes != ANY_SIZE)
    largest = fmin(largest, LARGEST_EAGER_BYTES);
  double smallest = fmax(options->min_size_bytes, test->sizes == BUCKET_SIZES ? 1000 : 1);
  smallest = fmin(smallest, largest);
  return (int)(smallest * pow(largest / smallest, position));
}

static double take(const struct test *test, const struct sz_probing *probing, int bytes) {
  if (test->probe)
    return test->probe(probing, bytes);
  struct sz_sample sample = {test->operation, bytes,
                             .delay_s = sz_pilot_arrival_s(&probing->pilot, bytes)};
  sz_rehearse(&probing->pair, &probing->pilot, bytes);
  sz_sample_take(&probing->pair, &sample);
  return sample.duration_s;
}

static void play(struct sz_task *task, enum sz_station place, struct round round) {
  struct costs *costs = task->state;
  struct station *station = &costs->stations[place];
  for (const struct test *test = TESTS; test < TESTS + TEST_COUNT; test++) {
    if (!test->is_for[place] || (test->sizes == ELEPHANT) != round.has_elephants)
      continue;
    int bytes = size_for(test, station, &task->run->options, round.position);
    station->probing.away_s =
        round.has_elephants ? AWAY_ONE_WAYS * sz_pilot_one_way_s(&station->probing.pilot, bytes)
                            : 0;
    double start = sz_now();
    double duration_s = take(test, &station->probing, bytes);
    station->spent_s += sz_now() - start;
    station->elephants_s += round.has_elephants ? sz_now() - start : 0;
    if (!station->probing.pair.leads)
      continue;
    fprintf(costs->table.file, "%s,%s,%d,%.3e,%.6f,%.6e\n", SZ_STATION_NAMES[place], test->name,
            bytes, station->probing.away_s, start, duration_s);
    int decade = (int)log10(bytes + 1.0);
    int cell = (decade * SZ_STATION_COUNT + (int)place) * TEST_COUNT + (int)(test - TESTS);
    sz_evidence_add(&task->evidence, cell,
                    duration_s / sz_pilot_one_way_s(&station->probing.pilot, bytes));
  }
  *(round.has_elephants ? &station->elephant_rounds : &station->rounds) += 1;
}

/* Steps of the golden ratio cover the sizes evenly however few the rounds, and never twice alike.
 */
static struct round next_round(const struct costs *costs, const struct station *station) {
  bool has_elephants = station->elephant_rounds < MOST_ELEPHANT_ROUNDS &&
                       4 * station->elephant_rounds < station->rounds &&
                       station->elephants_s < ELEPHANTS_PART * station->spent_s;
  double golden = (sqrt(5) - 1) / 2;
  return (struct round){fmod(costs->phase + golden * station->rounds, 1), has_elephants};
}

static bool is_sated(const struct station *station) {
  return station->partner == SZ_NOBODY || station->rounds >= MOST_ROUNDS;
}

/* The places take turns, so that the ranks of the other one can sleep. */
static bool take_costs_turn(struct sz_task *task, double turn_s, double left_s) {
  struct costs *costs = task->state;
  bool has_inside = costs->stations[SZ_INSIDE].partner != SZ_NOBODY;
  enum sz_station place = has_inside && costs->turns++ % 2 ? SZ_INSIDE : SZ_PAIR;
  struct station *station = &costs->stations[place];
  if (!sz_takes_part(station->partner, task->run->world.rank))
    return true;
  station->probing.pair = sz_seat(task->run, station->partner);
  for (double end = sz_now() + fmin(turn_s, left_s);;) {
    struct round round = next_round(costs, station);
    if (sz_now() >= end || is_sated(station))
      round.position = -1;
    sz_pair_share(&station->probing.pair, &round, sizeof round);
    if (round.position < 0)
      break;
    play(task, place, round);
  }
  if (station->probing.pair.leads)
    sz_table_flush(&costs->table);
  return !is_sated(&costs->stations[SZ_PAIR]) || !is_sated(&costs->stations[SZ_INSIDE]);
}

static void close_costs(struct sz_task *task) {
  struct costs *costs = task->state;
  if (task->run->world.rank == 0)
    sz_table_finish(&costs->table, &task->metadata, "Samples");
  free(costs);
}

static const struct test *test_named(const char *name) {
  for (const struct test *test = TESTS; test < TESTS + TEST_COUNT; test++)
    if (strcmp(name, test->name) == 0)
      return test;
  sz_fail("there is no test called %s", name);
}

void sz_costs_replay(struct sz_run *run, const char *path) {
  FILE *file = fopen(path, "r");
  if (!file)
    sz_fail("cannot read %s", path);
  struct station station = {.partner = 1};
  sz_run_reserve(run, LARGEST_BYTES);
  station.probing.pair = sz_seat(run, station.partner);
  struct sz_probing *probing = &station.probing;
  sz_pilot_measure(&probing->pilot, &probing->pair, LARGEST_BYTES, INFINITY);
  if (probing->pair.leads)
    puts("duration_s");
  for (char line[128]; fgets(line, sizeof line, file);) {
    char *rest = line;
    const struct test *test = test_named(strsep(&rest, " "));
    int bytes = (int)strtol(rest, &rest, 10);
    probing->away_s = strtod(rest, NULL);
    double duration_s = take(test, probing, bytes);
    if (probing->pair.leads)
      printf("%.6e\n", duration_s);
  }
  fclose(file);
}

static bool joins_jumbo(const struct sz_run *run) {
  return sz_joins_zoo(run) && (!run->options.only || sz_options_name(&run->options, "jumbo"));
}

const struct sz_experiment SZ_COSTS = {
    .name = "costs",
    .weight = 1,
    .open = open_costs,
    .take_turn = take_costs_turn,
    .close = close_costs,
    .goal = 0.1,
    .joins = joins_jumbo,
};
