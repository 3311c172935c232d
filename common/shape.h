/* The shape of a message's data in memory, which decides what packing it costs. */
#ifndef SZ_SHAPE_H
#define SZ_SHAPE_H

#include <mpi.h>
#include <stdint.h>

struct sz_shape {
  int64_t blocks;       /* contiguous ones; at most 1 if nothing needs packing */
  int64_t stride_bytes; /* the mean distance from one block's start to the next one's */
};

/* One item of a datatype. */
struct sz_layout {
  int64_t size, extent, true_start, true_extent, blocks;
};

static inline struct sz_shape sz_shape_of_items(int64_t count, struct sz_layout item) {
  if (item.blocks > 1)
    return (struct sz_shape){count * item.blocks,
                             (item.true_extent - item.size / item.blocks) / (item.blocks - 1)};
  if (count > 1 && item.blocks == 1 && item.size != item.extent)
    return (struct sz_shape){count, item.extent < 0 ? -item.extent : item.extent};
  return (struct sz_shape){count > 0 ? item.blocks : 0, 0};
}

/* It decodes the type on each call. SimGrid misreports the contents of some types, so the runtime
 * takes the layout from its own account of them. */
struct sz_shape sz_shape_of(int64_t count, MPI_Datatype type);

/* A committed type of this size and shape, which the caller frees. It starts at offset 0, and spans
 * at most bytes + blocks * (stride_bytes + 2). */
MPI_Datatype sz_shape_type(int64_t bytes, struct sz_shape shape);

#endif
