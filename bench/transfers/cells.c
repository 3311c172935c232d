#include "transfers/cells.h"

#include "common/fail.h"
#include "core/clock.h"
#include "core/windows.h"
#include "zoo/token_bucket.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = 8, SHORT = 3 << 10, FLOODED = 6 << 10, LONG = 48 << 10, LARGE = 768 << 10 };
enum { MOST_STEPS = 4, FENCE_LAPS = 4, MOST_FLOODED = 2048 };

const int SZ_CELL_SIZES[SZ_CELL_SIZE_COUNT] = {
    WORD, 384, SHORT, FLOODED, 12 << 10, LONG, 192 << 10, LARGE, SZ_LARGEST_CELL_BYTES};

/* In doubles: from a column to a row of a grid; gaps within a cache line and beyond it. */
static const int BLOCKS[] = {1, 8, 128};
static const int SPACINGS[] = {2, 16};

/* A sample's bytes take about this long on the link, unless one step needs more. */
static const double WANTED_LINK_S = 100e-6;

/* A rehearsal that lasts longer is the sample: cold caches weigh little in it. */
static const double LONGEST_REHEARSAL_S = 1e-3;

/* On a slower link, only the link shows in the tests that load the processors. */
static const double SLOW_S_PER_BYTE = 8e-9;

static const double SHORTEST_AWAY_S = 200e-6;

enum setting { PLAIN, LOCKED, FENCED, TYPED, ATTACHED };

struct sz_test {
  const char *name;
  enum sz_topic topic;
  void (*step)(struct sz_step *step); /* NULL for the flood */
  int from_bytes, to_bytes;
  enum setting setting;
  bool loads_processors;
  double away_one_ways;
};

static const struct sz_test TESTS[] = {
    {"put", SZ_WINDOWS, sz_step_put, WORD, LARGE, .setting = LOCKED},
    {"get", SZ_WINDOWS, sz_step_get, WORD, LARGE, .setting = LOCKED},
    {"accumulate", SZ_WINDOWS, sz_step_accumulate, WORD, LARGE, .setting = LOCKED},
    {"train", SZ_WINDOWS, sz_step_train, WORD, LARGE, LOCKED, .loads_processors = true},
    {"put_duplex", SZ_WINDOWS, sz_step_put_duplex, WORD, WORD, .setting = LOCKED},
    {"train_duplex", SZ_WINDOWS, sz_step_train_duplex, WORD, LARGE, LOCKED,
     .loads_processors = true},
    {"atomic", SZ_WINDOWS, sz_step_atomic, WORD, WORD, .setting = LOCKED},
    {"put_away", SZ_WINDOWS, sz_step_put_away, WORD, WORD, LOCKED, .away_one_ways = 40},
    {"lock", SZ_WINDOWS, sz_step_lock, WORD, WORD, .setting = PLAIN},
    {"fence", SZ_WINDOWS, sz_step_fence, WORD, WORD, .setting = FENCED},
    {"put_fence", SZ_WINDOWS, sz_step_put_fence, WORD, WORD, .setting = FENCED},
    {"pscw", SZ_WINDOWS, sz_step_pscw, WORD, WORD, .setting = PLAIN},
    {"allreduce", SZ_NONBLOCKING, sz_step_allreduce, WORD, LARGE, .setting = PLAIN},
    {"iallreduce", SZ_NONBLOCKING, sz_step_iallreduce, WORD, LARGE, .setting = PLAIN},
    {"alltoall", SZ_NONBLOCKING, sz_step_alltoall, WORD, LARGE, .setting = PLAIN},
    {"ialltoall", SZ_NONBLOCKING, sz_step_ialltoall, WORD, LARGE, .setting = PLAIN},
    {"iallreduce_away", SZ_NONBLOCKING, sz_step_iallreduce_away, LONG, LARGE, .away_one_ways = 6},
    {"isend_exchange", SZ_NONBLOCKING, sz_step_isend_exchange, WORD, WORD, .setting = PLAIN},
    {"neighbours", SZ_NONBLOCKING, sz_step_neighbours, WORD, WORD, .setting = PLAIN},
    {"round_trip", SZ_PACKING, sz_step_round_trip, SHORT, LARGE, .setting = TYPED},
    {"exchange", SZ_PACKING, sz_step_exchange, SHORT, LARGE, TYPED, .loads_processors = true},
    {"bsend", SZ_BUFFERED, sz_step_bsend, LONG, SZ_LARGEST_CELL_BYTES, .setting = ATTACHED},
    {"flood", SZ_FLOOD, NULL, WORD, WORD, .setting = PLAIN},
    {"flood", SZ_FLOOD, NULL, FLOODED, FLOODED, .setting = PLAIN},
};

enum { TEST_COUNT = sizeof TESTS / sizeof *TESTS };

const char *sz_test_name(const struct sz_test *test) { return test->name; }

const struct sz_test *sz_test_named(const char *name) {
  for (const struct sz_test *test = TESTS; test < TESTS + TEST_COUNT; test++)
    if (strcmp(name, test->name) == 0)
      return test;
  sz_fail("there is no test called %s", name);
}

void sz_cells_open(struct sz_step *step, MPI_Comm comm) {
  step->comm = comm;
  MPI_Cart_create(comm, 1, &(int){2}, &(int){false}, false, &step->line);
  MPI_Group both;
  MPI_Comm_group(comm, &both);
  MPI_Group_incl(both, 1, &(int){step->pair.leads}, &step->other);
  MPI_Group_free(&both);
  step->window = sz_window_new(comm, (MPI_Aint)SZ_PUTS_IN_TRAIN * LARGE);
}

void sz_cells_close(struct sz_step *step) {
  if (step->window != MPI_WIN_NULL)
    MPI_Win_free(&step->window);
  MPI_Group_free(&step->other);
  MPI_Comm_free(&step->line);
  MPI_Comm_free(&step->comm);
}

static double link_s(const struct sz_pilot *pilot, double bytes) {
  return bytes * sz_pilot_one_way_s(pilot, 1e6) / 1e6;
}

static struct sz_cell new_cell(const struct sz_test *test, const struct sz_pilot *pilot, int bytes,
                               double longest_s) {
  struct sz_cell cell = {test, bytes, .steps = 1};
  if (!test->step) {
    cell.steps = (int)fmax(fmin(longest_s / link_s(pilot, bytes), MOST_FLOODED), 1);
    cell.away_s = 2 * cell.steps * sz_pilot_one_way_s(pilot, WORD) + 20 * SHORTEST_AWAY_S;
  } else if (test->away_one_ways > 0) {
    cell.away_s = fmax(test->away_one_ways * sz_pilot_one_way_s(pilot, bytes), SHORTEST_AWAY_S);
  } else if (test->setting != ATTACHED) {
    cell.steps = (int)fmax(fmin(WANTED_LINK_S / link_s(pilot, bytes), MOST_STEPS), 1);
  }
  return cell;
}

static int add_shapes(struct sz_cell cell, struct sz_cell *cells) {
  int count = 0;
  for (size_t block = 0; block < sizeof BLOCKS / sizeof *BLOCKS; block++) {
    for (size_t spacing = 0; spacing < sizeof SPACINGS / sizeof *SPACINGS; spacing++) {
      cell.block_bytes = WORD * BLOCKS[block];
      cell.stride_bytes = cell.block_bytes * SPACINGS[spacing];
      cells[count++] = cell;
    }
  }
  return count;
}

int sz_cells_list(const struct sz_step *step, const struct sz_pilot *pilot, enum sz_topic topic,
                  int bytes, double longest_s, struct sz_cell *cells) {
  bool is_paced_by_link = bytes >= SHORT && link_s(pilot, 1) > SLOW_S_PER_BYTE;
  if ((topic == SZ_WINDOWS && step->window == MPI_WIN_NULL) ||
      (topic != SZ_FLOOD && bytes == FLOODED))
    return 0;
  int count = 0;
  for (const struct sz_test *test = TESTS; test < TESTS + TEST_COUNT; test++) {
    if (test->topic != topic || bytes < test->from_bytes || bytes > test->to_bytes ||
        (test->loads_processors && is_paced_by_link))
      continue;
    struct sz_cell cell = cells[count++] = new_cell(test, pilot, bytes, longest_s);
    if (test->setting == TYPED)
      count += add_shapes(cell, cells + count);
  }
  return count;
}

static void set_up(struct sz_step *step, const struct sz_cell *cell) {
  int block = cell->block_bytes / WORD;
  switch (cell->test->setting) {
  case LOCKED:
    MPI_Win_lock_all(0, step->window);
    break;
  case FENCED:
    MPI_Win_fence(0, step->window);
    break;
  case TYPED:
    if (block)
      MPI_Type_vector(cell->bytes / cell->block_bytes, block, cell->stride_bytes / WORD, MPI_DOUBLE,
                      &step->type);
    else
      MPI_Type_contiguous(cell->bytes / WORD, MPI_DOUBLE, &step->type);
    MPI_Type_commit(&step->type);
    break;
  case ATTACHED: /* the leader receives no payload meanwhile, but for the byte of a meeting */
    if (step->pair.leads)
      MPI_Buffer_attach(step->pair.incoming + WORD, cell->bytes + MPI_BSEND_OVERHEAD);
    break;
  default:
    break;
  }
}

static void clean_up(struct sz_step *step, enum setting setting) {
  if (setting == LOCKED)
    MPI_Win_unlock_all(step->window);
  if (setting == FENCED)
    MPI_Win_fence(MPI_MODE_NOSUCCEED, step->window);
  if (setting == TYPED)
    MPI_Type_free(&step->type);
  if (setting == ATTACHED && step->pair.leads)
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
}

static double time_in_a_row(struct sz_step *step, const struct sz_test *test, int steps) {
  step->untimed_s = 0;
  double start = sz_now();
  for (int i = 0; i < steps; i++)
    test->step(step);
  return sz_now() - start - step->untimed_s;
}

/* Now and then, MPICH's fence ends only when a rank that sleeps outside the window polls. Two steps
 * count together, since ranks that are apart take turns at waiting. */
static double undisturbed_step_s(struct sz_step *step, const struct sz_test *test) {
  double quickest_s = INFINITY;
  for (int lap = 0; lap < FENCE_LAPS; lap++)
    quickest_s = fmin(quickest_s, time_in_a_row(step, test, 2) / 2);
  return quickest_s;
}

/* A follower without a part in the steps waits inside MPI, for the last meeting. */
static double time_steps(struct sz_step *step, const struct sz_cell *cell) {
  sz_pair_meet(&step->pair);
  double duration_s = cell->test->setting == FENCED
                          ? cell->steps * undisturbed_step_s(step, cell->test)
                          : time_in_a_row(step, cell->test, cell->steps);
  sz_pair_meet(&step->pair);
  return duration_s;
}

struct sz_cell_sample sz_cell_take(struct sz_step *step, const struct sz_pilot *pilot,
                                   const struct sz_cell *cell) {
  struct sz_cell_sample sample = {0};
  step->bytes = cell->bytes;
  step->away_s = cell->away_s;
  if (!cell->test->step) {
    double start = sz_now();
    sample.sent = sz_flood(step, cell->steps);
    sz_pair_meet(&step->pair);
    sample.duration_s = sz_now() - start;
    return sample;
  }
  set_up(step, cell);
  for (int laps_left = cell->away_s > 0 ? 1 : 2; laps_left > 0; laps_left--) {
    sz_bucket_prepare(&step->pair, pilot, (double)cell->bytes * cell->steps);
    sample.duration_s = time_steps(step, cell);
    sz_pair_share(&step->pair, &sample.duration_s, sizeof sample.duration_s);
    if (sample.duration_s > LONGEST_REHEARSAL_S)
      break;
  }
  clean_up(step, cell->test->setting);
  sz_pair_meet(&step->pair); /* the next epoch must not overlap the peer's */
  return sample;
}
