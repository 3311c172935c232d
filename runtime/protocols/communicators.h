/* What the runtime knows of each communicator. */
#ifndef SZ_COMMUNICATORS_H
#define SZ_COMMUNICATORS_H

#include <mpi.h>

struct sz_communicator {
  int size;
  const int *nodes; /* for each rank, a number that ranks of one node share */
  void *layout;     /* NULL at first; one block of the collectives' own, freed with the rest */
  const int *world_ranks;
  long context; /* even, and never used again */
};

void sz_communicators_open(void);

/* One for all the members. */
struct sz_communicator *sz_communicator(MPI_Comm comm);
int sz_rank_in(MPI_Comm comm);

/* Otherwise the calling rank learns of it at its first use. */
void sz_communicator_learn(MPI_Comm comm);

/* The calling rank has learnt of it, and SimGrid has now freed it. */
void sz_communicator_forget(MPI_Comm comm);

#endif
