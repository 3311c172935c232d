#include "common/schedules/operations.h"

#include <string.h>

/* What each rank of a node hands to its leader, or gets from it. */
enum load { VECTOR, BLOCKS, ALL_BLOCKS };

struct level {
  sz_emitter *emit;
  enum load load;
};

static const struct {
  const char *name;
  struct level inward, outward;
} OPERATIONS[SZ_OPERATION_COUNT] = {
    [SZ_BARRIER] = {"barrier", {sz_reduce_binomial, VECTOR}, {sz_bcast_binomial, VECTOR}},
    [SZ_BCAST] = {"bcast", {0}, {sz_bcast_binomial, VECTOR}},
    [SZ_REDUCE] = {"reduce", {sz_reduce_binomial, VECTOR}, {0}},
    [SZ_ALLREDUCE] = {"allreduce", {sz_reduce_binomial, VECTOR}, {sz_bcast_binomial, VECTOR}},
    [SZ_GATHER] = {"gather", {sz_gather_binomial, BLOCKS}, {0}},
    [SZ_SCATTER] = {"scatter", {0}, {sz_scatter_binomial, BLOCKS}},
    [SZ_ALLGATHER] = {"allgather", {sz_gather_binomial, BLOCKS}, {sz_bcast_binomial, ALL_BLOCKS}},
    [SZ_ALLTOALL] = {"alltoall",
                     {sz_gather_binomial, ALL_BLOCKS},
                     {sz_scatter_binomial, ALL_BLOCKS}},
    [SZ_REDUCE_SCATTER] = {"reduce_scatter",
                           {sz_reduce_binomial, ALL_BLOCKS},
                           {sz_scatter_binomial, BLOCKS}},
    [SZ_SCAN] = {"scan", {0}, {0}},
};

const char *sz_operation_name(enum sz_operation operation) { return OPERATIONS[operation].name; }

bool sz_operation_has_two_levels(enum sz_operation operation) {
  return OPERATIONS[operation].inward.emit || OPERATIONS[operation].outward.emit;
}

/* The leaders of an alltoall carry the square of their nodes' ranks. */
double sz_two_levels_to_bytes(enum sz_operation operation) {
  return operation == SZ_ALLTOALL ? 512 : 0;
}

const struct sz_algorithm *sz_algorithm_of(enum sz_operation operation, int number) {
  const struct sz_algorithm *lists[] = {SZ_EXCHANGES, SZ_TREES, SZ_REDUCTIONS, NULL};
  for (int list = 0; lists[list]; list++)
    for (const struct sz_algorithm *row = lists[list]; row->name; row++)
      if (row->operation == operation && number-- == 0)
        return row;
  return NULL;
}

struct sz_method sz_method_named(enum sz_operation operation, const char *name) {
  struct sz_method method = {NULL, sz_operation_has_two_levels(operation) &&
                                       !strncmp(name, SZ_TWO_LEVELS, strlen(SZ_TWO_LEVELS))};
  name += method.has_two_levels ? strlen(SZ_TWO_LEVELS) : 0;
  for (int number = 0; (method.algorithm = sz_algorithm_of(operation, number)); number++)
    if (!strcmp(name, method.algorithm->name))
      break;
  return method;
}

struct sz_method sz_direct_method(enum sz_operation operation) {
  struct sz_method method = {0};
  for (int number = 0; (method.algorithm = sz_algorithm_of(operation, number)); number++)
    if (method.algorithm->is_direct)
      break;
  return method;
}

static struct sz_team my_node(const struct sz_team *all, const struct sz_nodes *nodes) {
  int node = nodes->of_rank[all->me];
  struct sz_team team = *all;
  team.ranks = nodes->ranks + nodes->starts[node];
  team.size = nodes->starts[node + 1] - nodes->starts[node];
  team.me = nodes->position[all->me];
  team.root = node == nodes->of_rank[all->root] ? nodes->position[all->root] : 0;
  return team;
}

/* Nodes count as equally full, unless each rank's block has a size of its own. */
static struct sz_team leaders(enum sz_operation operation, const struct sz_team *all,
                              const struct sz_nodes *nodes) {
  double ranks_per_node = (double)all->size / nodes->count;
  struct sz_team team = *all;
  if (operation == SZ_ALLTOALL)
    team = sz_team_with(all, all->bytes * ranks_per_node * ranks_per_node);
  else if (OPERATIONS[operation].inward.load == BLOCKS ||
           OPERATIONS[operation].outward.load == BLOCKS)
    team.bytes *= ranks_per_node;
  team.nodes = nodes;
  team.size = nodes->count;
  team.me = nodes->of_rank[all->me];
  team.root = nodes->of_rank[all->root];
  team.root_rank = all->root;
  return team;
}

static void emit_level(struct level level, struct sz_team node, const struct sz_team *all) {
  if (level.load == ALL_BLOCKS)
    node = sz_team_with(&node, sz_blocks_bytes(all, 0, all->size));
  if (level.emit)
    level.emit(&node);
}

/* What goes from a rank's send buffer to its own receive buffer, or to where it is reduced. */
static double own_copy_bytes(enum sz_operation operation, const struct sz_team *all) {
  bool is_rooted = operation == SZ_REDUCE || operation == SZ_GATHER || operation == SZ_SCATTER;
  if (operation == SZ_BCAST || (is_rooted && all->me != all->root))
    return 0;
  return sz_blocks_bytes(all, all->me, 1);
}

struct sz_schedule sz_emit(struct sz_method method, struct sz_team all,
                           const struct sz_nodes *nodes) {
  enum sz_operation operation = method.algorithm->operation;
  struct sz_schedule schedule = {0};
  all.schedule = &schedule;
  sz_step_copy(&all, own_copy_bytes(operation, &all));
  if (!method.has_two_levels) {
    method.algorithm->emit(&all);
    return schedule;
  }
  struct sz_team node = my_node(&all, nodes);
  struct sz_team between = leaders(operation, &all, nodes);
  emit_level(OPERATIONS[operation].inward, node, &all);
  if (node.me == node.root)
    method.algorithm->emit(&between);
  emit_level(OPERATIONS[operation].outward, node, &all);
  return schedule;
}
