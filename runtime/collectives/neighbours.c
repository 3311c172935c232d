#include "collectives/neighbours.h"

#include "common/fail.h"

#include <stdlib.h>
#include <string.h>

struct topology {
  struct sz_neighbours neighbours;
  int holders;
  int numbers[];
};

static int share(MPI_Comm comm, int key, void *state, void *topology, void *copy, int *is_copied) {
  (void)comm, (void)key, (void)state;
  ((struct topology *)topology)->holders++;
  *(void **)copy = topology;
  *is_copied = true;
  return MPI_SUCCESS;
}

static int release(MPI_Comm comm, int key, void *topology, void *state) {
  (void)comm, (void)key, (void)state;
  if (--((struct topology *)topology)->holders == 0)
    free(topology);
  return MPI_SUCCESS;
}

/* All ranks share SimGrid's keys. */
static int attribute_key(void) {
  static int key = MPI_KEYVAL_INVALID;
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Comm_create_keyval(share, release, &key, NULL);
  return key;
}

void sz_neighbours_attach(MPI_Comm comm, struct sz_neighbours neighbours) {
  int copies = 1 + neighbours.is_weighted;
  int edge_count = neighbours.node_count > 0 ? neighbours.index[neighbours.node_count - 1] : 0;
  const int counts[] = {copies * neighbours.source_count, copies * neighbours.destination_count,
                        neighbours.node_count, edge_count};
  const int **lists[] = {&neighbours.sources, &neighbours.destinations, &neighbours.index,
                         &neighbours.edges};
  size_t total = (size_t)counts[0] + (size_t)counts[1] + (size_t)counts[2] + (size_t)counts[3];
  struct topology *topology = sz_allocate(1, sizeof *topology + total * sizeof(int));
  int *room = topology->numbers;
  for (int i = 0; i < 4; room += counts[i++])
    *lists[i] = counts[i] > 0 ? memcpy(room, *lists[i], (size_t)counts[i] * sizeof *room) : room;
  topology->neighbours = neighbours;
  topology->holders = 1;
  PMPI_Comm_set_attr(comm, attribute_key(), topology);
}

/* In each dimension, the lower neighbour and then the upper one. */
static bool attach_cartesian(MPI_Comm comm) {
  int dimensions = 0;
  if (PMPI_Cartdim_get(comm, &dimensions) != MPI_SUCCESS)
    return false;
  int *ranks = sz_allocate(2 * (size_t)dimensions, sizeof *ranks);
  for (int i = 0; i < 2 * dimensions; i += 2)
    PMPI_Cart_shift(comm, i / 2, 1, &ranks[i], &ranks[i + 1]);
  sz_neighbours_attach(comm, (struct sz_neighbours){MPI_CART, 2 * dimensions, 2 * dimensions, ranks,
                                                    .destinations = ranks});
  free(ranks);
  return true;
}

bool sz_neighbours_of(MPI_Comm comm, struct sz_neighbours *neighbours) {
  struct topology *topology = NULL;
  int is_found = false;
  PMPI_Comm_get_attr(comm, attribute_key(), &topology, &is_found);
  if (!is_found && attach_cartesian(comm))
    PMPI_Comm_get_attr(comm, attribute_key(), &topology, &is_found);
  if (is_found)
    *neighbours = topology->neighbours;
  return is_found;
}
