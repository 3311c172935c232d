#include "transfers/transfers.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/experiment.h"
#include "core/messages.h"
#include "costs/stations.h"
#include "transfers/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = SZ_SIMULATED ? 3 : 500, MOST_FLOODS = 3 };
enum { MOST_GROUPS = SZ_TOPIC_COUNT * SZ_CELL_SIZE_COUNT };

/* One message may take this part of a station's budget, and one flood this. */
static const double LONGEST_MESSAGE_PART = 0.004;
static const double LONGEST_FLOOD_PART = 0.1;

/* The cells of one topic and size, which are taken in a row. */
struct group {
  struct sz_cell cells[SZ_MOST_CELLS];
  int count;
  int rounds, most_rounds;
  double shortest_s; /* of a round */
};

struct station {
  int partner;
  struct sz_step step;
  struct sz_pilot pilot;
  struct group groups[MOST_GROUPS];
  int count;
};

struct transfers {
  struct station stations[SZ_STATION_COUNT];
  int turns;
  struct sz_table table;
};

/* Every rank calls it. */
static void open_station(struct station *station, struct sz_run *run, double budget_s) {
  int rank = run->world.rank;
  MPI_Comm comm;
  MPI_Comm_split(sz_comm, sz_takes_part(station->partner, rank) ? 0 : MPI_UNDEFINED, rank, &comm);
  if (comm == MPI_COMM_NULL)
    return;
  sz_run_reserve(run, SZ_CELL_BUFFER_BYTES);
  station->step.pair = sz_seat(run, station->partner);
  sz_pilot_measure(&station->pilot, &station->step.pair, 1 << 20, budget_s);
  sz_cells_open(&station->step, comm);
}

static void list_groups(struct station *station, const struct sz_options *options,
                        double budget_s) {
  for (int size = 0; size < SZ_CELL_SIZE_COUNT; size++) {
    int bytes = SZ_CELL_SIZES[size];
    double one_way_s = sz_pilot_one_way_s(&station->pilot, bytes);
    if (size > 0 &&
        (bytes > options->max_size_bytes || one_way_s > LONGEST_MESSAGE_PART * budget_s))
      return;
    for (enum sz_topic topic = 0; topic < SZ_TOPIC_COUNT; topic++) {
      struct group *group = &station->groups[station->count];
      group->count = sz_cells_list(&station->step, &station->pilot, topic, bytes,
                                   LONGEST_FLOOD_PART * budget_s, group->cells);
      group->most_rounds = topic == SZ_FLOOD ? MOST_FLOODS : MOST_ROUNDS;
      station->count += group->count > 0;
    }
  }
}

/* These calls cannot yield, so ranks that share a core would time the scheduler. */
static int partner_at(const struct sz_world *world, enum sz_station place) {
  int partner = sz_station_partner(world, place);
  bool has_cores =
      partner != SZ_NOBODY && !sz_world_is_oversubscribed(world, (const int[]){0, partner}, 2);
  return has_cores ? partner : SZ_NOBODY;
}

static void open_transfers(struct sz_task *task) {
  struct sz_run *run = task->run;
  struct transfers *transfers = task->state = sz_allocate(1, sizeof *transfers);
  double budget_s = task->budget_s / (partner_at(&run->world, SZ_INSIDE) == SZ_NOBODY ? 1 : 2);
  for (enum sz_station place = 0; place < SZ_STATION_COUNT; place++) {
    struct station *station = &transfers->stations[place];
    station->partner = partner_at(&run->world, place);
    if (station->partner == SZ_NOBODY)
      continue;
    open_station(station, run, budget_s);
    if (sz_takes_part(station->partner, run->world.rank))
      list_groups(station, &run->options, budget_s);
    sz_announce(&(char){0}, 1, SZ_TAG_TURN); /* the others idle */
  }
  if (run->world.rank == 0)
    sz_table_open(&transfers->table, run->options.output, "transfers",
                  "place,test,size_bytes,block_bytes,stride_bytes,steps,away_s,sent,start_s,"
                  "duration_s");
}

/* A group whose cells last four times as long gets half as many rounds. -1 if none is left that
 * fits. */
static int next_group(const struct station *station, double left_s) {
  int chosen = -1;
  double least = INFINITY;
  for (int i = 0; i < station->count; i++) {
    const struct group *group = &station->groups[i];
    double use = group->shortest_s / group->count * group->rounds * group->rounds;
    if (group->rounds < group->most_rounds && group->shortest_s <= left_s && use < least) {
      least = use;
      chosen = i;
    }
  }
  return chosen;
}

static void take_group(struct sz_task *task, enum sz_station place, int number) {
  struct transfers *transfers = task->state;
  struct station *station = &transfers->stations[place];
  struct group *group = &station->groups[number];
  FILE *file = transfers->table.file;
  int first_cell = (number * SZ_STATION_COUNT + (int)place) * SZ_MOST_CELLS;
  double first = sz_now();
  for (const struct sz_cell *cell = group->cells; cell < group->cells + group->count; cell++) {
    double start = sz_now();
    struct sz_cell_sample sample = sz_cell_take(&station->step, &station->pilot, cell);
    if (!file)
      continue;
    fprintf(file, "%s,%s,%d,%d,%d,%d,%.3e,%d,%.6f,%.6e\n", SZ_STATION_NAMES[place],
            sz_test_name(cell->test), cell->bytes, cell->block_bytes, cell->stride_bytes,
            cell->steps, cell->away_s, sample.sent, start, sample.duration_s);
    sz_evidence_add(&task->evidence, first_cell + (int)(cell - group->cells), sample.duration_s);
  }
  group->shortest_s = fmin(group->rounds++ ? group->shortest_s : INFINITY, sz_now() - first);
}

/* The stations take turns, so that the ranks of the other one can sleep. */
static bool take_transfers_turn(struct sz_task *task, double turn_s, double left_s) {
  struct transfers *transfers = task->state;
  enum sz_station place = transfers->turns++ % SZ_STATION_COUNT;
  struct station *station = &transfers->stations[place];
  double start = sz_now();
  if (sz_takes_part(station->partner, task->run->world.rank)) {
    station->step.pair = sz_seat(task->run, station->partner);
    for (;;) {
      int next = sz_now() - start < turn_s ? next_group(station, left_s - (sz_now() - start)) : -1;
      sz_pair_share(&station->step.pair, &next, sizeof next);
      if (next < 0)
        break;
      take_group(task, place, next);
    }
  }
  if (task->run->world.rank == 0)
    sz_table_flush(&transfers->table);
  left_s -= sz_now() - start;
  return next_group(&transfers->stations[SZ_PAIR], left_s) >= 0 ||
         next_group(&transfers->stations[SZ_INSIDE], left_s) >= 0;
}

static void close_transfers(struct sz_task *task) {
  struct transfers *transfers = task->state;
  for (enum sz_station place = 0; place < SZ_STATION_COUNT; place++)
    if (sz_takes_part(transfers->stations[place].partner, task->run->world.rank))
      sz_cells_close(&transfers->stations[place].step);
  if (task->run->world.rank == 0)
    sz_table_finish(&transfers->table, &task->metadata, "Samples");
  free(transfers);
}

void sz_transfers_replay(struct sz_run *run, const char *path) {
  FILE *file = fopen(path, "r");
  if (!file)
    sz_fail("cannot read %s", path);
  struct station *station = sz_allocate(1, sizeof *station);
  station->partner = 1;
  open_station(station, run, INFINITY);
  if (run->world.rank == 0)
    puts("sent,duration_s");
  for (char line[256]; fgets(line, sizeof line, file);) {
    char *rest = line;
    struct sz_cell cell = {.test = sz_test_named(strsep(&rest, " "))};
    int *const numbers[] = {&cell.bytes, &cell.block_bytes, &cell.stride_bytes, &cell.steps};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
      *numbers[i] = (int)strtol(rest, &rest, 10);
    cell.away_s = strtod(rest, NULL);
    struct sz_cell_sample sample = sz_cell_take(&station->step, &station->pilot, &cell);
    if (run->world.rank == 0)
      printf("%d,%.6e\n", sample.sent, sample.duration_s);
  }
  sz_cells_close(&station->step);
  free(station);
  fclose(file);
}

const struct sz_experiment SZ_TRANSFERS = {
    .name = "transfers",
    .weight = 1.25,
    .open = open_transfers,
    .take_turn = take_transfers_turn,
    .close = close_transfers,
    .goal = 0.1,
};
