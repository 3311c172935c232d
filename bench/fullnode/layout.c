#include "fullnode/layout.h"

#include "common/fail.h"
#include "core/messages.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 1024 };

/* Counts the ranks on the host of rank `first`, and lists up to `most` of them. */
static int list_ranks(const struct sz_world *world, int first, int *ranks, int most) {
  int count = 0;
  for (int rank = first; rank < world->size; rank++) {
    if (strcmp(world->places[rank].host, world->places[first].host) != 0)
      continue;
    if (count < most)
      ranks[count] = rank;
    count++;
  }
  return count;
}

int sz_layout_most_per_node(const struct sz_world *world, int nodes) {
  int firsts[MOST_NODES];
  if (nodes > MOST_NODES || sz_world_nodes(world, firsts, nodes) < nodes)
    return 0;
  int fewest = world->size;
  for (int node = 0; node < nodes; node++) {
    int count = list_ranks(world, firsts[node], NULL, 0);
    fewest = count < fewest ? count : fewest;
  }
  return fewest;
}

struct sz_layout sz_layout_choose(const struct sz_world *world, int nodes, int ranks_per_node) {
  if (sz_layout_most_per_node(world, nodes) < ranks_per_node)
    sz_fail("this world has no %d nodes of %d ranks", nodes, ranks_per_node);
  struct sz_layout layout = {nodes, ranks_per_node, nodes * ranks_per_node, .me = -1,
                             .comm = MPI_COMM_NULL};
  layout.ranks = sz_allocate((size_t)layout.size, sizeof *layout.ranks);
  int firsts[MOST_NODES];
  sz_world_nodes(world, firsts, nodes);
  for (int node = 0, listed = 0; node < nodes; node++, listed += ranks_per_node)
    list_ranks(world, firsts[node], layout.ranks + listed, ranks_per_node);
  for (int member = 0; member < layout.size; member++)
    if (layout.ranks[member] == world->rank)
      layout.me = member;
  return layout;
}

void sz_layout_connect(struct sz_layout *layout) {
  MPI_Comm_split(sz_comm, layout->me < 0 ? MPI_UNDEFINED : 0, layout->me, &layout->comm);
}

void sz_layout_free(struct sz_layout *layout) {
  if (layout->comm != MPI_COMM_NULL)
    MPI_Comm_free(&layout->comm);
  free(layout->ranks);
}
