#include "spy/replayer/data.h"

#include "common/fail.h"
#include "common/shape.h"
#include "common/simulated.h"

#include <limits.h>
#include <sys/mman.h>

#if SZ_SIMULATED
/* SimGrid neither stores nor copies the contents of these. But it maps all their pages, which
 * would count as resident for each rank. */
static void *new_buffer(size_t bytes) {
  void *memory = SMPI_SHARED_MALLOC(bytes);
  madvise(memory, bytes, MADV_DONTNEED);
  return memory;
}
#else
static void *new_buffer(size_t bytes) { return sz_allocate(bytes, 1); }
#endif

enum { SMALLEST_BUFFER_BYTES = 1 << 20 };

struct known_element {
  struct sz_entry entry;
  struct sz_spacing spacing;
  struct sz_element element;
};

int sz_count_of(int64_t bytes) {
  if (bytes < 0 || bytes > INT_MAX)
    sz_fail("a transfer of %lld bytes is more than SimGrid can replay", (long long)bytes);
  return (int)bytes;
}

char *sz_buffer(enum sz_action side, int64_t bytes) {
  static struct {
    char *memory;
    int64_t bytes;
  } buffers[2];
  int which = side == SZ_EVENT_SHAPE_IN;
  if (!buffers[which].memory || bytes > buffers[which].bytes) {
    buffers[which].bytes =
        bytes > SMALLEST_BUFFER_BYTES ? bytes + bytes / 2 : SMALLEST_BUFFER_BYTES;
    buffers[which].memory = new_buffer((size_t)buffers[which].bytes);
  }
  return buffers[which].memory;
}

static struct sz_element new_element(int64_t bytes, struct sz_spacing spacing) {
  struct sz_shape shape = {bytes / spacing.block_bytes, spacing.stride_bytes};
  int64_t shortest = (bytes + shape.blocks - 1) / shape.blocks + 1; /* or the blocks would merge */
  struct sz_element element = {MPI_DATATYPE_NULL, bytes,
                               shape.blocks *
                                   (shape.stride_bytes > shortest ? shape.stride_bytes : shortest)};
  MPI_Datatype blocks = sz_shape_type(bytes, shape);
  MPI_Type_create_resized(blocks, 0, element.extent_bytes, &element.type);
  MPI_Type_commit(&element.type);
  MPI_Type_free(&blocks);
  return element;
}

struct sz_element sz_element_of(int64_t bytes, struct sz_spacing spacing) {
  static struct sz_handle_table elements;
  if (spacing.block_bytes == 0 || bytes < spacing.block_bytes)
    return (struct sz_element){MPI_BYTE, 1, 1};
  if (bytes % spacing.block_bytes == 0)
    bytes = spacing.block_bytes;
  struct known_element *known = sz_table_find(&elements, (uint64_t)bytes);
  while (known && (known->spacing.block_bytes != spacing.block_bytes ||
                   known->spacing.stride_bytes != spacing.stride_bytes))
    known = sz_table_find_next(&known->entry);
  if (!known) {
    known = sz_allocate(1, sizeof *known);
    *known = (struct known_element){.spacing = spacing, .element = new_element(bytes, spacing)};
    sz_keep(&elements, &known->entry, (uint64_t)bytes);
  }
  return known->element;
}

struct sz_data sz_data_of(const struct sz_trace *trace, const struct sz_event *event,
                          enum sz_action side, int64_t bytes, int copies) {
  struct sz_element element = sz_element_of(sz_count_of(bytes), sz_spacing_of(trace, event, side));
  int count = (int)(bytes / element.bytes);
  return (struct sz_data){sz_buffer(side, element.extent_bytes * count * copies), count,
                          element.type};
}
