#include "patterns/patterns.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/forced_yield.h"
#include "core/messages.h"
#include "core/pace.h"
#include "patterns/exchanges.h"
#include "zoo/token_bucket.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

/* A sample repeats its step, so that starting and ending together weighs little. The counts are
 * fixed, since the replay in SimGrid must make the same calls. */
static const struct {
  int bytes;
  int steps;
} SIZES[] = {{8, 16}, {512, 16}, {4 << 10, 8}, {32 << 10, 4}, {256 << 10, 1}, {1 << 20, 1}};

/* A simulation needs a few rounds too: what came before a sample decides what a bucket holds. */
enum { SIZE_COUNT = sizeof SIZES / sizeof *SIZES, MOST_ROUNDS = SZ_SIMULATED ? 5 : 2000 };

/* Like the zoo's, a sample is rehearsed where caches matter, which is where that is cheap. */
static const double LONGEST_REHEARSED_S = 2e-3;
static const double WANTED_REHEARSAL_S = 200e-6;
static const double MOST_REHEARSED_STEPS = 64;

/* A size is left out if one message for each step would take more of the budget. */
static const double LARGEST_PART_OF_BUDGET = 0.025;

struct cell {
  int pattern;
  int size; /* an index into SIZES; negative ends the turn */
  int rehearsals, draining_rehearsals;
};

/* The patterns of one team. A turn serves one deck, so that the other ranks can sleep. */
struct deck {
  struct sz_team team;
  bool is_oversubscribed;
  struct cell cells[SZ_PATTERN_COUNT * SIZE_COUNT];
  int count;
  int taken;
};

struct patterns {
  struct deck decks[2]; /* for ranks 0 and 1; for four ranks */
  gsl_rng *generator;
  struct sz_table table;
};

/* Ranks 2 and 3 join if they bring two more nodes, or find cores on the only one. */
static bool has_four(const struct sz_world *world) {
  int nodes[4];
  int count = sz_world_nodes(world, nodes, 4);
  if (count == 4)
    return nodes[3] == 3;
  return count == 1 && world->size >= 4 &&
         !sz_world_is_oversubscribed(world, (const int[]){0, 1, 2, 3}, 4);
}

static void open_deck(struct deck *deck, const struct sz_world *world, int size) {
  deck->team = sz_team_new(sz_comm, size);
  deck->is_oversubscribed = sz_world_is_oversubscribed(world, (const int[]){0, 1, 2, 3}, size);
}

/* Else a sample would gain what the one before it happened to leave in a token bucket. The smallest
 * messages cannot empty one, and the largest hardly gain. */
static int draining_rehearsals(int size, double s_per_byte) {
  double sample_bytes = (double)SIZES[size].bytes * SIZES[size].steps;
  return size > 0 ? (int)(sz_bucket_draining_bytes(s_per_byte) / sample_bytes) : 0;
}

static void add_cells(struct deck *deck, int pattern, const struct sz_task *task,
                      double s_per_byte) {
  const struct sz_options *options = &task->run->options;
  bool (*open)(struct sz_team *, int) = SZ_PATTERN_TABLE[pattern].open;
  if (deck->team.rank >= deck->team.size ||
      (open && !open(&deck->team, SIZES[SIZE_COUNT - 1].bytes)))
    return;
  for (int size = 0; size < SIZE_COUNT; size++) {
    int bytes = SIZES[size].bytes;
    double one_way_s = bytes * SIZES[size].steps * s_per_byte;
    if (bytes >= options->min_size_bytes && bytes <= options->max_size_bytes &&
        (size == 0 || one_way_s <= LARGEST_PART_OF_BUDGET * task->budget_s))
      deck->cells[deck->count++] = (struct cell){
          pattern, size, .draining_rehearsals = draining_rehearsals(size, s_per_byte)};
  }
}

/* Without its experiment, a pattern would judge an assumption. */
static bool is_wanted(const struct sz_pattern *pattern, const struct sz_options *options,
                      bool has_sleepers) {
  if (options->patterns)
    return sz_list_names(options->patterns, pattern->name);
  /* Beside ranks that sleep, MPICH's fences stall for 20 to 60 ms, as they do in no program. */
  if (pattern->has_fences && has_sleepers)
    return false;
  return !pattern->tests_transfers || !options->only || sz_options_name(options, "transfers");
}

static void list_cells(struct patterns *patterns, const struct sz_task *task, double s_per_byte) {
  struct deck *four = &patterns->decks[1];
  bool has_sleepers = !SZ_SIMULATED && task->run->world.size > (four->team.size ? 4 : 2);
  for (int pattern = 0; pattern < SZ_PATTERN_COUNT; pattern++) {
    enum sz_team_size teams = SZ_PATTERN_TABLE[pattern].teams;
    if (!is_wanted(&SZ_PATTERN_TABLE[pattern], &task->run->options, has_sleepers))
      continue;
    if (teams != SZ_ALL_NODES || !four->team.size)
      add_cells(&patterns->decks[0], pattern, task, s_per_byte);
    if (teams != SZ_TWO_RANKS)
      add_cells(four, pattern, task, s_per_byte);
  }
}

static void open_patterns(struct sz_task *task) {
  struct sz_run *run = task->run;
  struct patterns *patterns = task->state = sz_allocate(1, sizeof *patterns);
  double s_per_byte = sz_pace_s_per_byte(run);
  open_deck(&patterns->decks[0], &run->world, 2);
  if (has_four(&run->world))
    open_deck(&patterns->decks[1], &run->world, 4);
  list_cells(patterns, task, s_per_byte);
  if (run->world.rank < SZ_MOST_TEAM_RANKS)
    sz_run_reserve(run, SZ_MOST_TEAM_RANKS * SIZES[SIZE_COUNT - 1].bytes);
  if (run->world.rank != 0)
    return;
  patterns->generator = sz_run_generator(run, "patterns");
  bool is_oversubscribed =
      patterns->decks[0].is_oversubscribed || patterns->decks[1].is_oversubscribed;
  sz_metadata_set(&task->metadata, "Waiting", is_oversubscribed ? "yielding" : "blocking");
  sz_table_open(&patterns->table, run->options.output, "patterns",
                "pattern,ranks,size_bytes,steps,start_s,duration_s");
}

static void tell_team(const struct sz_team *team, void *data, int bytes) {
  if (team->rank != 0)
    sz_receive(data, bytes, 0, SZ_TAG_ORDER);
  for (int rank = 1; team->rank == 0 && rank < team->size; rank++)
    sz_send(data, bytes, rank, SZ_TAG_ORDER);
}

/* From barrier to barrier, so that one clock suffices. */
static double time_cell(const struct sz_team *team, struct cell cell) {
  MPI_Barrier(team->comm);
  MPI_Barrier(team->comm); /* the ranks reached the first one apart, and leave this one together */
  double start = sz_now();
  for (int step = 0; step < SIZES[cell.size].steps; step++)
    SZ_PATTERN_TABLE[cell.pattern].step(team, SIZES[cell.size].bytes);
  MPI_Barrier(team->comm);
  return sz_now() - start;
}

static int next_rehearsals(struct cell cell, double duration_s) {
  if (duration_s > LONGEST_REHEARSED_S)
    return 0;
  return (int)ceil(
      fmin(WANTED_REHEARSAL_S / duration_s, MOST_REHEARSED_STEPS / SIZES[cell.size].steps));
}

static double rounds(const struct deck *deck) {
  return deck->count ? (double)deck->taken / deck->count : INFINITY;
}

static struct cell *draw(struct deck *deck, gsl_rng *generator) {
  if (deck->taken % deck->count == 0)
    gsl_ran_shuffle(generator, deck->cells, (size_t)deck->count, sizeof *deck->cells);
  return &deck->cells[deck->taken++ % deck->count];
}

static void play(struct sz_task *task, struct deck *deck, double turn_s) {
  struct patterns *patterns = task->state;
  struct sz_team *team = &deck->team;
  for (double end = sz_now() + turn_s;;) {
    bool goes_on = team->rank == 0 && sz_now() < end && rounds(deck) < MOST_ROUNDS;
    struct cell *drawn = goes_on ? draw(deck, patterns->generator) : NULL;
    struct cell cell = drawn ? *drawn : (struct cell){.size = -1};
    tell_team(team, &cell, sizeof cell);
    if (cell.size < 0)
      return;
    sz_team_set_size(team, SIZES[cell.size].bytes);
    for (int i = 0; i < cell.rehearsals || i < cell.draining_rehearsals; i++)
      time_cell(team, cell);
    double duration_s = time_cell(team, cell);
    if (!drawn)
      continue;
    int number = cell.pattern * SIZE_COUNT + cell.size;
    sz_evidence_add(&task->evidence, 2 * number + (deck != patterns->decks), duration_s);
    drawn->rehearsals = next_rehearsals(cell, duration_s);
    fprintf(patterns->table.file, "%s,%d,%d,%d,%.6f,%.6e\n", SZ_PATTERN_TABLE[cell.pattern].name,
            team->size, SIZES[cell.size].bytes, SIZES[cell.size].steps, sz_now() - duration_s,
            duration_s);
  }
}

static bool take_patterns_turn(struct sz_task *task, double turn_s, double left_s) {
  (void)left_s;
  struct patterns *patterns = task->state;
  int rank = task->run->world.rank;
  bool is_for_four = rounds(&patterns->decks[1]) < rounds(&patterns->decks[0]);
  const struct sz_team *widest = &patterns->decks[patterns->decks[1].team.size > 0].team;
  sz_set_yielding(true);
  if (rank < widest->size)
    tell_team(widest, &is_for_four, sizeof is_for_four);
  struct deck *deck = &patterns->decks[is_for_four];
  if (rank >= deck->team.size) {
    sz_sleep(turn_s);
    return true;
  }
  deck->team.outgoing = task->run->outgoing;
  deck->team.incoming = task->run->incoming;
  sz_set_yielding(deck->is_oversubscribed);
  if (deck->is_oversubscribed)
    sz_forced_yield_start();
  play(task, deck, turn_s);
  if (deck->is_oversubscribed)
    sz_forced_yield_stop();
  if (rank == 0)
    sz_table_flush(&patterns->table);
  return fmin(rounds(&patterns->decks[0]), rounds(&patterns->decks[1])) < MOST_ROUNDS;
}

static void close_patterns(struct sz_task *task) {
  struct patterns *patterns = task->state;
  for (struct deck *deck = patterns->decks; deck < patterns->decks + 2; deck++)
    sz_team_free(&deck->team);
  if (task->run->world.rank == 0) {
    sz_table_finish(&patterns->table, &task->metadata, "Samples");
    gsl_rng_free(patterns->generator);
  }
  free(patterns);
}

const struct sz_experiment SZ_PATTERNS = {
    .name = "patterns",
    .weight = 1.5,
    .open = open_patterns,
    .take_turn = take_patterns_turn,
    .close = close_patterns,
    .goal = 0.05,
    .joins = sz_joins_zoo,
};
