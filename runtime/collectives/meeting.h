/* One collective call, as all its ranks share it. Each leaves a copy of its data on arriving, runs
 * the algorithm, and takes its result from the others' copies. An algorithm lets no rank end before
 * those that it depends on have begun, so the values are right whichever algorithm runs. */
#ifndef SZ_MEETING_H
#define SZ_MEETING_H

#include "collectives/operations.h"

#include <stddef.h>

struct sz_share {
  bool has_arrived;
  char *memory;    /* NULL for folded data */
  char *data;      /* packed blocks; in a reduction, elements in their own type */
  size_t *offsets; /* of each packed block, and the end */
};

struct sz_meeting {
  const char *name;
  enum sz_operation operation;
  int root;
  int size;
  const struct sz_nodes *nodes;
  struct sz_method method; /* the first rank to arrive chooses for all */
  struct sz_share *shares;
  double *sizes; /* of each rank's block, where they differ */
  int combined;  /* the shares before this one hold the reduction up to themselves */
  int remaining;
  struct sz_meeting *next;
};

/* The calling rank's next collective on this communicator. Ends the run if another rank made a
 * different call, or named another root. */
struct sz_meeting *sz_meeting_join(const char *name, enum sz_operation operation, int root,
                                   MPI_Comm comm);
void sz_meeting_leave(struct sz_meeting *meeting, MPI_Comm comm);

/* Another rank's share. */
struct sz_share *sz_meeting_share(struct sz_meeting *meeting, int rank);

/* Zeroed memory, or the end of the run. */
void *sz_meeting_allocate(size_t count, size_t bytes);

_Noreturn void sz_meeting_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
