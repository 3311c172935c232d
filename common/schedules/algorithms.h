/* The usual algorithms, after Thakur, Rabenseifner and Gropp, "Optimization of collective
 * communication operations in MPICH" (2005). Each is a function that emits one member's steps, for
 * a team of any size, and a row at the end of its file. No member may end before those whose data
 * it needs have begun. */
#ifndef SZ_ALGORITHMS_H
#define SZ_ALGORITHMS_H

#include "common/schedules/team.h"

/* A variant, such as MPI_Gatherv or MPI_Exscan, counts as its plain form. */
enum sz_operation {
  SZ_BARRIER,
  SZ_BCAST,
  SZ_REDUCE,
  SZ_ALLREDUCE,
  SZ_GATHER,
  SZ_SCATTER,
  SZ_ALLGATHER,
  SZ_ALLTOALL,
  SZ_REDUCE_SCATTER,
  SZ_SCAN,
  SZ_OPERATION_COUNT
};

typedef void sz_emitter(const struct sz_team *team);

struct sz_algorithm {
  enum sz_operation operation;
  const char *name;  /* as models store it */
  const char *title; /* as the literature has it */
  sz_emitter *emit;
  double usual_from_bytes, usual_to_bytes; /* where libraries use it; 0 for no limit */
  const char *simgrid; /* SimGrid's copy, if that is safe and quick to simulate */
  int most_ranks;      /* beyond, it is too slow to simulate to be chosen; 0 for no limit */
  bool is_direct;      /* blocks are not forwarded, so no rank needs to know the others' sizes */
};

/* Each list ends with a row that has no name. */
extern const struct sz_algorithm SZ_TREES[], SZ_EXCHANGES[], SZ_REDUCTIONS[];

/* Those that others are built from. */
sz_emitter sz_bcast_binomial, sz_reduce_binomial, sz_gather_binomial, sz_scatter_binomial,
    sz_allgather_doubling, sz_allgather_ring;

/* The exchanges that an alltoall starts together, at most. */
enum { SZ_MOST_AT_ONCE = 32 };

#endif
