/* Rings, pairs and collectives on 1, 2 and 4 nodes, with 1, 2, 4... ranks on each, up to all. */
#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/experiment.h"
#include "core/forced_yield.h"
#include "core/messages.h"
#include "core/pace.h"
#include "fullnode/deck.h"
#include "fullnode/together.h"

#include <math.h>
#include <stdlib.h>

/* Few sizes, so that each has samples enough to outvote a stall. */
enum {
  SMALLEST_BYTES = 8,
  SIZE_STEP = 4,
  LARGEST_BYTES = 2 << 20,
  LARGEST_BUFFER_BYTES = 16 << 20
};
enum { MOST_NODES = 4, MOST_STAGES = 48, MOST_PASSES = SZ_SIMULATED ? 3 : 100 };
enum { MOST_CALLS = SZ_SIMULATED ? 2 : SZ_WHOLE_SERIES };

static const double LARGEST_PART_OF_BUDGET = 0.02;
static const double SHORTEST_OVERSUBSCRIBED_S = 2e-3;
static const double FIRST_NOTICE_S = 1e-4;

/* A layout, and its deck. A turn serves one stage, so that the other ranks can sleep. */
struct stage {
  struct sz_layout layout;
  bool is_oversubscribed;
  double notice_s;
  struct sz_cell_deck deck;
  bool is_done;
};

struct fullnode {
  struct stage stages[MOST_STAGES];
  int count;
  int turns;
  struct sz_offset offset;
  gsl_rng *generator;
  struct sz_table table;
};

static bool suits(const struct sz_action *action, const struct stage *stage, bool is_first) {
  if (action->kind == SZ_LOCAL)
    return is_first && !stage->is_oversubscribed && !SZ_SIMULATED;
  return action->kind != SZ_PAIRS || stage->layout.nodes == 2;
}

/* About what passes through one node's link. */
static double load_bytes(const struct sz_action *action, const struct sz_layout *layout,
                         int bytes) {
  if (action->kind == SZ_RING)
    return (double)bytes * sz_action_steps(action, bytes);
  bool all_send = action->kind == SZ_PAIRS || action->kind == SZ_BLOCKS;
  return sz_action_bytes(action, layout, bytes) * (all_send ? sqrt(layout->ranks_per_node) : 1);
}

/* Returns what the buffers must hold. */
static double deal(struct stage *stage, const struct sz_task *task, bool is_first) {
  const struct sz_options *options = &task->run->options;
  double shortest_s = stage->is_oversubscribed ? SHORTEST_OVERSUBSCRIBED_S : 0;
  double longest_s = LARGEST_PART_OF_BUDGET * task->budget_s;
  double needed_bytes = 0;
  for (int index = 0; index < SZ_ACTION_COUNT; index++) {
    const struct sz_action *action = &SZ_ACTIONS[index];
    if (action->kind == SZ_NO_DATA && !stage->is_oversubscribed)
      sz_cell_deck_add(&stage->deck, index, 0);
    if (action->kind == SZ_NO_DATA || !suits(action, stage, is_first))
      continue;
    for (int bytes = SMALLEST_BYTES; bytes <= LARGEST_BYTES; bytes *= SIZE_STEP) {
      double buffer_bytes = sz_action_bytes(action, &stage->layout, bytes);
      double load_s = load_bytes(action, &stage->layout, bytes) * task->run->s_per_byte;
      if (bytes < options->min_size_bytes || bytes > options->max_size_bytes ||
          buffer_bytes > LARGEST_BUFFER_BYTES || load_s < shortest_s || load_s > longest_s)
        continue;
      sz_cell_deck_add(&stage->deck, index, bytes);
      needed_bytes = fmax(needed_bytes, buffer_bytes);
    }
  }
  return needed_bytes;
}

/* Ranks that share cores would time the scheduler. Only a rank on each node may: a slow link then
 * still sets the pace of large messages. */
static bool add_stage(struct sz_task *task, int nodes, int ranks_per_node) {
  struct fullnode *fullnode = task->state;
  struct stage *stage = &fullnode->stages[fullnode->count];
  stage->layout = sz_layout_choose(&task->run->world, nodes, ranks_per_node);
  stage->is_oversubscribed =
      sz_world_is_oversubscribed(&task->run->world, stage->layout.ranks, stage->layout.size);
  if (stage->is_oversubscribed && ranks_per_node > 1) {
    sz_layout_free(&stage->layout);
    return false;
  }
  sz_layout_connect(&stage->layout);
  stage->notice_s = FIRST_NOTICE_S;
  double needed_bytes = deal(stage, task, fullnode->count++ == 0);
  if (stage->layout.me >= 0)
    sz_run_reserve(task->run, (int)needed_bytes);
  return true;
}

/* Adds a name such as 2x4 to the list under the key. */
static void record_layout(struct sz_task *task, const char *key, char **list, int nodes,
                          int ranks_per_node) {
  char *longer =
      sz_format("%s%s%dx%d", *list ? *list : "", *list ? ", " : "", nodes, ranks_per_node);
  free(*list);
  *list = longer;
  sz_metadata_set(&task->metadata, key, "%s", longer);
}

static void add_stages(struct sz_task *task) {
  struct fullnode *fullnode = task->state;
  char *left_out = NULL, *oversubscribed = NULL;
  for (int nodes = 1; nodes <= MOST_NODES; nodes *= 2) {
    int most = sz_layout_most_per_node(&task->run->world, nodes);
    for (int doubled = nodes == 1 ? 2 : 1; doubled / 2 < most; doubled *= 2) {
      int ranks_per_node = doubled < most ? doubled : most;
      if (!add_stage(task, nodes, ranks_per_node))
        record_layout(task, "Left-Out", &left_out, nodes, ranks_per_node);
      else if (fullnode->stages[fullnode->count - 1].is_oversubscribed)
        record_layout(task, "Crowded", &oversubscribed, nodes, ranks_per_node);
    }
  }
  free(left_out);
  free(oversubscribed);
}

static void open_fullnode(struct sz_task *task) {
  struct sz_run *run = task->run;
  struct fullnode *fullnode = task->state = sz_allocate(1, sizeof *fullnode);
  sz_pace_s_per_byte(run);
  sz_forced_yield_start();
  add_stages(task);
  sz_forced_yield_stop();
  if (run->world.rank != 0)
    return;
  fullnode->generator = sz_run_generator(run, "fullnode");
  sz_table_open(&fullnode->table, run->options.output, "fullnode",
                "operation,nodes,ranks_per_node,size_bytes,steps,start_s,notice_s,duration_s");
}

static void lead(struct sz_task *task, struct stage *stage, struct sz_together *together,
                 double end_s) {
  struct fullnode *fullnode = task->state;
  int first_cell = (int)(stage - fullnode->stages) * SZ_MOST_CELLS;
  do {
    const struct sz_cell *cell = sz_cell_deck_next(&stage->deck, MOST_PASSES, fullnode->generator);
    stage->is_done = !cell;
    if (!cell)
      return;
    const struct sz_action *action = &SZ_ACTIONS[cell->action];
    int bytes = cell->bytes;
    double start_s = sz_now();
    double duration_s = sz_together_sample(together, cell->action, bytes, MOST_CALLS);
    if (!(duration_s > 0))
      continue;
    sz_cell_deck_record(&stage->deck, duration_s);
    sz_evidence_add(&task->evidence, first_cell + (int)(cell - stage->deck.cells), duration_s);
    fprintf(fullnode->table.file, "%s,%d,%d,%d,%d,%.6f,%.2e,%.6e\n", action->name,
            stage->layout.nodes, stage->layout.ranks_per_node, bytes,
            sz_action_steps(action, bytes), start_s, together->notice_s, duration_s);
  } while (sz_now() < end_s);
}

static void play(struct sz_task *task, struct stage *stage, double turn_s) {
  struct fullnode *fullnode = task->state;
  struct sz_together together = {&stage->layout,
                                 {task->run->outgoing, task->run->incoming},
                                 &fullnode->offset,
                                 stage->notice_s};
  double end_s = sz_now() + turn_s;
  sz_together_set_clocks(&together);
  if (stage->layout.me > 0) {
    sz_together_follow(&together);
    return;
  }
  lead(task, stage, &together, end_s);
  sz_together_dismiss(&together);
  stage->notice_s = together.notice_s;
  sz_table_flush(&fullnode->table);
}

static bool take_fullnode_turn(struct sz_task *task, double turn_s, double left_s) {
  (void)left_s;
  struct fullnode *fullnode = task->state;
  if (fullnode->count == 0)
    return false;
  struct stage *stage = &fullnode->stages[fullnode->turns++ % fullnode->count];
  if (stage->layout.me < 0)
    return true;
  sz_set_yielding(stage->is_oversubscribed);
  if (stage->is_oversubscribed)
    sz_forced_yield_start();
  /* The layouts of most nodes are the slowest, and those that predictions start from. */
  bool is_minor = stage->layout.nodes < fullnode->stages[fullnode->count - 1].layout.nodes;
  play(task, stage, is_minor ? turn_s * stage->layout.nodes / MOST_NODES : turn_s);
  if (stage->is_oversubscribed)
    sz_forced_yield_stop();
  bool goes_on = false;
  for (int i = 0; i < fullnode->count; i++)
    goes_on |= !fullnode->stages[i].is_done;
  return goes_on;
}

static void close_fullnode(struct sz_task *task) {
  struct fullnode *fullnode = task->state;
  for (int i = 0; i < fullnode->count; i++)
    sz_layout_free(&fullnode->stages[i].layout);
  if (task->run->world.rank == 0) {
    sz_table_finish(&fullnode->table, &task->metadata, "Samples");
    gsl_rng_free(fullnode->generator);
  }
  free(fullnode);
}

const struct sz_experiment SZ_FULLNODE = {
    .name = "fullnode",
    .weight = 1.5,
    .open = open_fullnode,
    .take_turn = take_fullnode_turn,
    .close = close_fullnode,
    .goal = 0.1,
    .joins = sz_joins_zoo,
};
