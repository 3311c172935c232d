/* The buffers of a collective, as MPI's arguments describe them. */
#ifndef SZ_BUFFERS_H
#define SZ_BUFFERS_H

#include <mpi.h>
#include <stdbool.h>

/* Without `counts`, each block has `count` elements. Without displacements or addresses, blocks
 * follow each other. With `types`, displacements are bytes. */
struct sz_buffer {
  const void *base;
  int count;
  MPI_Datatype type;
  bool is_listed; /* it must have `counts` */
  const int *counts;
  const int *displacements;
  const MPI_Aint *addresses;
  const MPI_Datatype *types;
};

struct sz_block {
  void *data;
  int count;
  MPI_Datatype type;
  double bytes;
};

/* False if MPI refuses the arguments of its first `blocks`. */
bool sz_buffer_is_sound(const struct sz_buffer *buffer, int blocks);

/* Whether its content means anything: folded memory is neither read nor written. */
bool sz_buffer_is_real(const struct sz_buffer *buffer);

MPI_Datatype sz_buffer_type(const struct sz_buffer *buffer, int index);
int sz_buffer_count(const struct sz_buffer *buffer, int index);
double sz_buffer_bytes(const struct sz_buffer *buffer, int index);
struct sz_block sz_buffer_block(const struct sz_buffer *buffer, int index);

/* Blocks that outlive the call's arguments, and hold their types. None if the buffer is not real.
 */
struct sz_blocks {
  int count;
  struct sz_block *list;
};

struct sz_blocks sz_blocks_keep(const struct sz_buffer *buffer, int count);
void sz_blocks_free(struct sz_blocks blocks);

#endif
