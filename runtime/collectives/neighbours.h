/* A rank's neighbours in its communicator's topology. SimGrid has Cartesian topologies; graphs are
 * the runtime's. */
#ifndef SZ_NEIGHBOURS_H
#define SZ_NEIGHBOURS_H

#include <mpi.h>
#include <stdbool.h>

/* The lists belong to the communicator, and may hold MPI_PROC_NULL. */
struct sz_neighbours {
  int kind; /* as MPI_Topo_test says */
  int source_count, destination_count;
  const int *sources, *destinations;
  bool is_weighted; /* then both lists go on with their weights */
  int node_count;   /* of an MPI_GRAPH, which every rank knows whole */
  const int *index, *edges;
};

/* False if the communicator has no topology. */
bool sz_neighbours_of(MPI_Comm comm, struct sz_neighbours *neighbours);

/* Gives a communicator a copy of this topology, which its duplicates then share. */
void sz_neighbours_attach(MPI_Comm comm, struct sz_neighbours neighbours);

#endif
