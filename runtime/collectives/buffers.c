#include "collectives/buffers.h"

#include "common/fail.h"
#include "kernel/kernel.h"
#include "protocols/payload.h"

#include <stdlib.h>

MPI_Datatype sz_buffer_type(const struct sz_buffer *buffer, int index) {
  return buffer->types ? buffer->types[index] : buffer->type;
}

int sz_buffer_count(const struct sz_buffer *buffer, int index) {
  return buffer->is_listed ? buffer->counts[index] : buffer->count;
}

bool sz_buffer_is_sound(const struct sz_buffer *buffer, int blocks) {
  if (blocks > 0 && (buffer->base == MPI_IN_PLACE || (buffer->is_listed && !buffer->counts)))
    return false;
  for (int i = 0; i < blocks && (i == 0 || buffer->is_listed); i++) {
    int count = sz_buffer_count(buffer, i);
    if (count < 0 || (count > 0 && sz_buffer_type(buffer, i) == MPI_DATATYPE_NULL))
      return false;
  }
  return true;
}

bool sz_buffer_is_real(const struct sz_buffer *buffer) {
  return buffer->base && !sz_is_folded(buffer->base);
}

double sz_buffer_bytes(const struct sz_buffer *buffer, int index) {
  return sz_payload_bytes(sz_buffer_count(buffer, index), sz_buffer_type(buffer, index));
}

struct sz_block sz_buffer_block(const struct sz_buffer *buffer, int index) {
  struct sz_block block = {(void *)buffer->base, sz_buffer_count(buffer, index),
                           sz_buffer_type(buffer, index), sz_buffer_bytes(buffer, index)};
  MPI_Aint offset = buffer->addresses       ? buffer->addresses[index]
                    : buffer->displacements ? buffer->displacements[index]
                                            : (MPI_Aint)index * buffer->count;
  MPI_Aint lowest = 0, extent = 1;
  if (block.count > 0 && offset != 0 && !buffer->types)
    PMPI_Type_get_extent(block.type, &lowest, &extent);
  /* SimGrid's MPI_BOTTOM is a mark, and stands for the address 0. */
  if (offset * extent != 0)
    block.data = (char *)block.data + offset * extent -
                 (block.data == MPI_BOTTOM ? (MPI_Aint)MPI_BOTTOM : 0);
  return block;
}

struct sz_blocks sz_blocks_keep(const struct sz_buffer *buffer, int count) {
  if (count == 0 || !sz_buffer_is_real(buffer))
    return (struct sz_blocks){0};
  struct sz_blocks blocks = {count, sz_allocate((size_t)count, sizeof *blocks.list)};
  for (int i = 0; i < count; i++) {
    blocks.list[i] = sz_buffer_block(buffer, i);
    if (blocks.list[i].count > 0)
      sz_kernel_hold_type(blocks.list[i].type);
  }
  return blocks;
}

void sz_blocks_free(struct sz_blocks blocks) {
  for (int i = 0; i < blocks.count; i++)
    if (blocks.list[i].count > 0)
      sz_kernel_release_type(blocks.list[i].type);
  free(blocks.list);
}
