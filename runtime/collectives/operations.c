#include "collectives/operations.h"

#include "protocols/messages.h"

#include <string.h>

enum { MOST_ALGORITHMS = 5 };

/* What each rank of a node hands to its leader, or gets from it. */
enum load { VECTOR, BLOCKS, ALL_BLOCKS };

struct level {
  sz_algorithm *algorithm;
  enum load load;
};

static const struct {
  const char *name;
  struct level inward, outward;
  struct {
    const char *name;
    sz_algorithm *run;
  } algorithms[MOST_ALGORITHMS];
} OPERATIONS[SZ_OPERATION_COUNT] = {
    [SZ_BARRIER] = {"barrier",
                    {sz_reduce_binomial, VECTOR},
                    {sz_bcast_binomial, VECTOR},
                    {{"doubling", sz_barrier_doubling}, {"binomial", sz_barrier_binomial}}},
    [SZ_BCAST] = {"bcast",
                  {0},
                  {sz_bcast_binomial, VECTOR},
                  {{"binomial", sz_bcast_binomial},
                   {"linear", sz_bcast_linear},
                   {"chain", sz_bcast_chain},
                   {"scatter-doubling", sz_bcast_scatter_doubling},
                   {"scatter-ring", sz_bcast_scatter_ring}}},
    [SZ_REDUCE] = {"reduce",
                   {sz_reduce_binomial, VECTOR},
                   {0},
                   {{"binomial", sz_reduce_binomial},
                    {"linear", sz_reduce_linear},
                    {"halving", sz_reduce_halving}}},
    [SZ_ALLREDUCE] = {"allreduce",
                      {sz_reduce_binomial, VECTOR},
                      {sz_bcast_binomial, VECTOR},
                      {{"doubling", sz_allreduce_doubling},
                       {"halving", sz_allreduce_halving},
                       {"ring", sz_allreduce_ring},
                       {"binomial", sz_allreduce_binomial}}},
    [SZ_GATHER] = {"gather",
                   {sz_gather_binomial, BLOCKS},
                   {0},
                   {{"binomial", sz_gather_binomial}, {"linear", sz_gather_linear}}},
    [SZ_SCATTER] = {"scatter",
                    {0},
                    {sz_scatter_binomial, BLOCKS},
                    {{"binomial", sz_scatter_binomial}, {"linear", sz_scatter_linear}}},
    [SZ_ALLGATHER] = {"allgather",
                      {sz_gather_binomial, BLOCKS},
                      {sz_bcast_binomial, ALL_BLOCKS},
                      {{"doubling", sz_allgather_doubling},
                       {"bruck", sz_allgather_bruck},
                       {"ring", sz_allgather_ring}}},
    [SZ_ALLTOALL] = {"alltoall",
                     {sz_gather_binomial, ALL_BLOCKS},
                     {sz_scatter_binomial, ALL_BLOCKS},
                     {{"bruck", sz_alltoall_bruck},
                      {"pairwise", sz_alltoall_pairwise},
                      {"batches", sz_alltoall_batches}}},
    [SZ_REDUCE_SCATTER] = {"reduce_scatter",
                           {sz_reduce_binomial, ALL_BLOCKS},
                           {sz_scatter_binomial, BLOCKS},
                           {{"halving", sz_reduce_scatter_halving},
                            {"pairwise", sz_reduce_scatter_pairwise},
                            {"ring", sz_reduce_scatter_ring},
                            {"binomial", sz_reduce_scatter_binomial}}},
    [SZ_SCAN] = {"scan", {0}, {0}, {{"doubling", sz_scan_doubling}, {"linear", sz_scan_linear}}},
};

const char *sz_operation_name(enum sz_operation operation) { return OPERATIONS[operation].name; }

struct sz_method sz_method_named(enum sz_operation operation, const char *name) {
  static const char PREFIX[] = "two-level-";
  struct sz_method method = {.factor = 1};
  method.has_two_levels = operation != SZ_SCAN && !strncmp(name, PREFIX, strlen(PREFIX));
  name += method.has_two_levels ? strlen(PREFIX) : 0;
  for (int i = 0; i < MOST_ALGORITHMS && OPERATIONS[operation].algorithms[i].name; i++)
    if (!strcmp(name, OPERATIONS[operation].algorithms[i].name))
      method.algorithm = OPERATIONS[operation].algorithms[i].run;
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

static void run_level(struct level level, struct sz_team node, const struct sz_team *all) {
  if (level.load == ALL_BLOCKS)
    node = sz_team_with(&node, sz_blocks_bytes(all, 0, all->size));
  if (level.algorithm)
    level.algorithm(&node);
}

/* What goes from a rank's send buffer to its own receive buffer, or to where it is reduced. */
static double own_copy_bytes(enum sz_operation operation, const struct sz_team *all) {
  bool is_rooted = operation == SZ_REDUCE || operation == SZ_GATHER || operation == SZ_SCATTER;
  if (operation == SZ_BCAST || (is_rooted && all->me != all->root))
    return 0;
  return sz_blocks_bytes(all, all->me, 1);
}

void sz_operation_run(enum sz_operation operation, struct sz_method method, struct sz_team all,
                      const struct sz_nodes *nodes) {
  all.factor = method.factor;
  sz_step_copy(&all, own_copy_bytes(operation, &all));
  if (method.has_two_levels) {
    struct sz_team node = my_node(&all, nodes);
    struct sz_team between = leaders(operation, &all, nodes);
    run_level(OPERATIONS[operation].inward, node, &all);
    if (node.me == node.root)
      method.algorithm(&between);
    run_level(OPERATIONS[operation].outward, node, &all);
  } else {
    method.algorithm(&all);
  }
}
