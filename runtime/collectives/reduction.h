/* The values of a reduction, and the time of a user's operator. */
#ifndef SZ_REDUCTION_H
#define SZ_REDUCTION_H

#include "collectives/meeting.h"

struct sz_reduction {
  MPI_Op op;
  bool is_timed;          /* a user's operator, whose real time is charged */
  MPI_Aint lowest, span;  /* of the memory that the vector's elements lie in */
  MPI_Aint result_offset; /* of this rank's part of the result */
  int last;               /* it gets the reduction of the ranks up to this one */
};

/* `first` is the element at which the rank's part begins. It holds the operator until it is freed.
 */
struct sz_reduction sz_reduction_new(MPI_Op op, struct sz_block vector, int first, int last);
void sz_reduction_free(const struct sz_reduction *reduction);

void sz_give_vector(struct sz_share *share, const struct sz_reduction *reduction,
                    struct sz_block vector);

/* Reduces in the order of the ranks, whatever the algorithm. `vector` has the shape of theirs. */
void sz_take_reduction(struct sz_meeting *meeting, const struct sz_reduction *reduction,
                       struct sz_block vector, struct sz_block result);

#endif
