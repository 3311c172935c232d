/* The arguments of a collective call, in one form for all. */
#ifndef SZ_CALL_H
#define SZ_CALL_H

#include "collectives/buffers.h"
#include "collectives/neighbours.h"
#include "common/schedules/algorithms.h"

enum sz_form { SZ_FORM_BLOCKING, SZ_FORM_NONBLOCKING, SZ_FORM_PERSISTENT };

struct sz_call {
  const char *name;
  enum sz_form form;
  enum sz_operation operation;
  bool is_uneven;        /* a rank knows only the sizes that it sends and receives */
  bool is_exclusive;     /* a scan */
  bool among_neighbours; /* an allgather or an alltoall */
  struct sz_buffer out, in;
  int root;
  MPI_Op op;
  MPI_Comm comm;

  /* Set by sz_call_resolve. */
  int rank, size;
  int out_blocks, in_blocks;
  struct sz_neighbours neighbours;
};

static inline bool sz_call_reduces(const struct sz_call *call) {
  return call->operation == SZ_REDUCE || call->operation == SZ_ALLREDUCE ||
         call->operation == SZ_REDUCE_SCATTER || call->operation == SZ_SCAN;
}

/* Works out which blocks the calling rank sends and receives, and where MPI_IN_PLACE has them. A
 * reduction then has its whole vector as the one block of `out`. Returns MPI's error code. */
int sz_call_resolve(struct sz_call *call);

#endif
