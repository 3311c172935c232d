#include "collectives/data.h"

#include "protocols/messages.h"

#include <limits.h>

static MPI_Aint extent_of(MPI_Datatype type) {
  MPI_Aint lowest, extent;
  PMPI_Type_get_extent(type, &lowest, &extent);
  return extent;
}

static int size_of(MPI_Datatype type) {
  int bytes;
  PMPI_Type_size(type, &bytes);
  return bytes;
}

struct sz_buffer sz_buffer_block(const struct sz_buffer *buffer, int index) {
  struct sz_buffer block = {.count = buffer->counts ? buffer->counts[index] : buffer->count,
                            .type = buffer->types ? buffer->types[index] : buffer->type};
  MPI_Aint offset =
      buffer->displacements ? buffer->displacements[index] : (MPI_Aint)index * buffer->count;
  if (block.count > 0)
    block.base = (const char *)buffer->base + offset * (buffer->types ? 1 : extent_of(block.type));
  return block;
}

double sz_buffer_bytes(const struct sz_buffer *buffer, int index) {
  int count = buffer->counts ? buffer->counts[index] : buffer->count;
  return count > 0 ? (double)count * size_of(buffer->types ? buffer->types[index] : buffer->type)
                   : 0;
}

bool sz_buffer_is_real(const struct sz_buffer *buffer) {
  return buffer->base && !sz_is_folded(buffer->base);
}

/* In pieces, since a count of bytes is an int. */
static void convert(struct sz_buffer block, char *packed, size_t bytes, bool packs) {
  char *data = (char *)block.base;
  while (bytes > 0) {
    size_t size = (size_t)size_of(block.type);
    size_t piece = bytes <= INT_MAX ? bytes : INT_MAX / size * size;
    int count = (int)((piece + size - 1) / size);
    if (packs)
      sz_copy(data, count, block.type, packed, (int)piece, MPI_BYTE);
    else
      sz_copy(packed, (int)piece, MPI_BYTE, data, count, block.type);
    data += count * extent_of(block.type);
    packed += piece;
    bytes -= piece;
  }
}

void sz_give_blocks(struct sz_share *share, const struct sz_buffer *buffer, int blocks) {
  if (!sz_buffer_is_real(buffer))
    return;
  size_t *offsets = share->offsets = sz_meeting_allocate((size_t)blocks + 1, sizeof *offsets);
  for (int i = 0; i < blocks; i++)
    offsets[i + 1] = offsets[i] + (size_t)sz_buffer_bytes(buffer, i);
  share->data = share->memory = sz_meeting_allocate(offsets[blocks], 1);
  for (int i = 0; i < blocks; i++)
    convert(sz_buffer_block(buffer, i), share->data + offsets[i], offsets[i + 1] - offsets[i],
            true);
}

void sz_take_block(struct sz_meeting *meeting, int rank, int index, const struct sz_buffer *buffer,
                   int place) {
  size_t room = (size_t)sz_buffer_bytes(buffer, place);
  const struct sz_share *share = room > 0 ? sz_meeting_share(meeting, rank) : NULL;
  if (!share || !share->data)
    return;
  size_t bytes = share->offsets[index + 1] - share->offsets[index];
  if (bytes > room)
    sz_meeting_fail("%s: rank %d sends %zu bytes to a rank that has room for %zu", meeting->name,
                    rank, bytes, room);
  convert(sz_buffer_block(buffer, place), share->data + share->offsets[index], bytes, false);
}

void sz_give_vector(struct sz_share *share, const struct sz_buffer *vector) {
  if (!sz_buffer_is_real(vector) || vector->count == 0)
    return;
  MPI_Aint lowest, extent;
  PMPI_Type_get_true_extent(vector->type, &lowest, &extent);
  share->memory =
      sz_meeting_allocate((size_t)(extent + (vector->count - 1) * extent_of(vector->type)), 1);
  share->data = share->memory - lowest;
  sz_copy(vector->base, vector->count, vector->type, share->data, vector->count, vector->type);
}

void sz_take_reduction(struct sz_meeting *meeting, int last, const struct sz_buffer *vector,
                       MPI_Op op, int first, const struct sz_buffer *result) {
  if (result->count == 0 || !sz_buffer_is_real(result))
    return;
  while (meeting->combined <= last) {
    int rank = meeting->combined++;
    struct sz_share *share = sz_meeting_share(meeting, rank);
    char *before = rank > 0 ? meeting->shares[rank - 1].data : NULL;
    if (!share->data)
      share->data = before;
    else if (before && PMPI_Reduce_local(before, share->data, vector->count, vector->type, op))
      sz_meeting_fail("%s: SimGrid refuses this operation for this datatype", meeting->name);
  }
  const char *data = meeting->shares[last].data;
  if (data)
    sz_copy(data + first * extent_of(vector->type), result->count, vector->type,
            (void *)result->base, result->count, result->type);
}
