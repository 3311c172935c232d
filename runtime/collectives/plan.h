/* From a call's arguments to the calling rank's schedule. */
#ifndef SZ_PLAN_H
#define SZ_PLAN_H

#include "collectives/call.h"
#include "common/network/costs.h"

struct sz_plan {
  struct sz_schedule schedule; /* its peers are numbers in MPI_COMM_WORLD; the caller frees it */
  double factor;               /* on all that takes time */
  double contention;           /* see choice.h */
  enum sz_path path;           /* between nodes, if its ranks are on several */
  long number;                 /* of the call on its communicator, the same on every rank */
};

struct sz_plan sz_plan(const struct sz_call *call);

#endif
