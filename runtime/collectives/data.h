/* The data of a collective: into a rank's share, and out of the others'. It takes no simulated
 * time, and folded memory is neither read nor written. */
#ifndef SZ_DATA_H
#define SZ_DATA_H

#include "collectives/meeting.h"

/* A buffer of blocks, as MPI's arguments describe it. Without `counts`, each block has `count`
 * elements; without `displacements`, they follow each other; with `types`, displacements are bytes.
 */
struct sz_buffer {
  const void *base;
  int count;
  MPI_Datatype type;
  const int *counts;
  const int *displacements;
  const MPI_Datatype *types;
};

/* One block of a buffer, as a buffer. */
struct sz_buffer sz_buffer_block(const struct sz_buffer *buffer, int index);
double sz_buffer_bytes(const struct sz_buffer *buffer, int index);

void sz_give_blocks(struct sz_share *share, const struct sz_buffer *buffer, int blocks);

/* Block `index` of a share goes to block `place` of the buffer. Ends the run if it does not fit. */
void sz_take_block(struct sz_meeting *meeting, int rank, int index, const struct sz_buffer *buffer,
                   int place);

/* Whether the buffer's content means anything. */
bool sz_buffer_is_real(const struct sz_buffer *buffer);

void sz_give_vector(struct sz_share *share, const struct sz_buffer *vector);

/* Reduces the vectors of the ranks up to `last`, in their order, whatever the algorithm. The result
 * from element `first` on fills `result`. */
void sz_take_reduction(struct sz_meeting *meeting, int last, const struct sz_buffer *vector,
                       MPI_Op op, int first, const struct sz_buffer *result);

#endif
