/* The timed steps of the transfers experiment. Both ranks of a pair take each. */
#ifndef SZ_STEPS_H
#define SZ_STEPS_H

#include "zoo/operations.h"

#include <mpi.h>

enum { SZ_PUTS_IN_TRAIN = 4 };

struct sz_step {
  struct sz_pair pair;
  MPI_Comm comm; /* of the two ranks, with the leader first */
  MPI_Comm line; /* the same, as a grid in which each has one neighbour */
  MPI_Group other;
  MPI_Win window; /* holds a train; MPI_WIN_NULL where the library makes none */
  int bytes;
  MPI_Datatype type; /* of all these bytes, in the tests of packing */
  double away_s;     /* for how long a rank stays out of MPI, in the tests that have one do so */
  double untimed_s;  /* a step adds what it does not want counted */
};

/* Under MPI_Win_lock_all: a call and a flush; a train of puts and a flush; the same both ways. */
void sz_step_put(struct sz_step *step);
void sz_step_get(struct sz_step *step);
void sz_step_accumulate(struct sz_step *step);
void sz_step_atomic(struct sz_step *step);
void sz_step_put_away(struct sz_step *step);
void sz_step_train(struct sz_step *step);
void sz_step_put_duplex(struct sz_step *step);
void sz_step_train_duplex(struct sz_step *step);

/* Whole epochs: a put under an exclusive lock, an empty fence, a put and a fence, and an empty
 * post, start, complete and wait. */
void sz_step_lock(struct sz_step *step);
void sz_step_fence(struct sz_step *step);
void sz_step_put_fence(struct sz_step *step);
void sz_step_pscw(struct sz_step *step);

void sz_step_allreduce(struct sz_step *step);
void sz_step_iallreduce(struct sz_step *step);
void sz_step_alltoall(struct sz_step *step);
void sz_step_ialltoall(struct sz_step *step);

/* Only the wait counts, which follows away_s of computing. */
void sz_step_iallreduce_away(struct sz_step *step);

/* The same message each way: by non-blocking calls, and by a neighbourhood collective. */
void sz_step_isend_exchange(struct sz_step *step);
void sz_step_neighbours(struct sz_step *step);

/* Of one item of the step's type. */
void sz_step_round_trip(struct sz_step *step);
void sz_step_exchange(struct sz_step *step);

/* Only the call counts, which comes before its receive. A buffer must be attached. */
void sz_step_bsend(struct sz_step *step);

/* Sends to a receiver that is away. The leader gets the number of sends that returned before one
 * waited for it: `most` if none did. */
int sz_flood(const struct sz_step *step, int most);

#endif
