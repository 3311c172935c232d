/* The ranks that measure together: the first few of each of the first few nodes, node by node. */
#ifndef SZ_LAYOUT_H
#define SZ_LAYOUT_H

#include "core/world.h"

struct sz_layout {
  int nodes;
  int ranks_per_node;
  int size;
  int me;     /* negative on a rank that has no part */
  int *ranks; /* of the members in sz_comm; the first is rank 0 */
  MPI_Comm comm;
};

/* The ranks that each of the first `nodes` nodes has at least; 0 if there are fewer nodes. */
int sz_layout_most_per_node(const struct sz_world *world, int nodes);

struct sz_layout sz_layout_choose(const struct sz_world *world, int nodes, int ranks_per_node);

/* Collective over sz_comm. Makes the layout's communicator. */
void sz_layout_connect(struct sz_layout *layout);
void sz_layout_free(struct sz_layout *layout);

#endif
