/* What the runtime knows of each communicator. */
#ifndef SZ_COMMUNICATORS_H
#define SZ_COMMUNICATORS_H

#include <mpi.h>
#include <stdbool.h>

struct sz_communicator {
  int size;
  const int *nodes; /* for each rank, a number that ranks of one node share */
  void *layout;     /* NULL at first; one block of the collectives' own, freed with the rest */
  const int *world_ranks;
  long context; /* even, and never used again */
};

void sz_communicators_open(void);

/* One for all the members. An intercommunicator ends the run. */
struct sz_communicator *sz_communicator(MPI_Comm comm);
int sz_rank_in(MPI_Comm comm);

/* Where its messages go: the remote group of an intercommunicator, or else itself. */
const struct sz_communicator *sz_peers(MPI_Comm comm);
const struct sz_communicator *sz_local_group(MPI_Comm comm);
bool sz_is_intercommunicator(MPI_Comm comm);

/* Makes it an intercommunicator for the calling rank, and takes over `world_ranks`. */
void sz_communicator_connect(MPI_Comm comm, int size, int *world_ranks, long remote_context);

/* An id for SimGrid that each member gets for its next copy of the communicator. */
int sz_communicator_copy_id(MPI_Comm comm);

/* Otherwise the calling rank learns of it at its first use. */
void sz_communicator_learn(MPI_Comm comm);

/* The calling rank has learnt of it, and SimGrid has now freed it. */
void sz_communicator_forget(MPI_Comm comm);

#endif
