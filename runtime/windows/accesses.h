/* Puts, gets and accumulates. Each takes effect, whole, when the target serves it. */
#ifndef SZ_ACCESSES_H
#define SZ_ACCESSES_H

#include "protocols/requests.h"
#include "windows/costs.h"
#include "windows/window.h"

struct sz_items {
  const void *data;
  int count;
  MPI_Datatype type;
};

struct sz_access {
  enum sz_access_kind kind;
  struct sz_items origin, result; /* what goes to the target, and what comes back */
  const void *compared;           /* of MPI_Compare_and_swap */
  int target;
  MPI_Aint displacement;
  int count;
  MPI_Datatype type;
  MPI_Op op; /* MPI_REPLACE for a put, and MPI_NO_OP for a get */
};

/* Returns MPI's error code. */
int sz_access_check(const struct sz_window *window, const struct sz_access *access);

/* `end`, if given, is finished once the origin's memory is the program's again. */
void sz_access_start(struct sz_window *window, const struct sz_access *access, struct sz_end *end);

#endif
