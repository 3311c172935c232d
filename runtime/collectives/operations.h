/* The collective operations, and the names of their algorithms. */
#ifndef SZ_OPERATIONS_H
#define SZ_OPERATIONS_H

#include "collectives/algorithms.h"

#include <stdbool.h>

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

struct sz_method {
  sz_algorithm *algorithm;
  bool has_two_levels; /* binomial trees inside the nodes, and the algorithm between them */
  double factor;
};

const char *sz_operation_name(enum sz_operation operation);

/* Takes "ring" or "two-level-ring". The algorithm is NULL if the operation has none so named. */
struct sz_method sz_method_named(enum sz_operation operation, const char *name);

/* Takes the operation's time. `all` is the whole communicator. */
void sz_operation_run(enum sz_operation operation, struct sz_method method, struct sz_team all,
                      const struct sz_nodes *nodes);

#endif
