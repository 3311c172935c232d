/* The ranks that have opened a window or a file together. It outlives their communicator. */
#ifndef SZ_COHORTS_H
#define SZ_COHORTS_H

#include "core/ranks.h"

#include <mpi.h>

enum { SZ_MOST_BARRIER_ROUNDS = 24 };

struct sz_cohort_member {
  struct sz_rank *rank;
  bool has_joined;
  long barriers, notices[SZ_MOST_BARRIER_ROUNDS];
};

struct sz_cohort {
  void *shared; /* zeroed memory, freed with the cohort */
  int size;
  int present;
  const char *call;
  long context;
  struct sz_cohort *next; /* of those that still lack members */
  struct sz_cohort_member members[];
};

/* Does not wait for the others. Ends the run if they came by another call. */
struct sz_cohort *sz_cohort_join(const char *call, MPI_Comm comm, size_t shared_bytes);

/* After a barrier, the last to leave frees it. */
void sz_cohort_leave(struct sz_cohort *cohort);

/* What one round of a barrier takes between two ranks. */
typedef double sz_round_cost(const struct sz_rank *from, const struct sz_rank *to);
double sz_empty_message_s(const struct sz_rank *from, const struct sz_rank *to);

/* A dissemination barrier. */
void sz_cohort_barrier(struct sz_cohort *cohort, int member, sz_round_cost *round_s);

#endif
