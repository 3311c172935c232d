/* The shape of non-contiguous data. It is decoded once for each datatype, and kept as an attribute,
 * which MPI drops when the type is freed. */
#include "spy/recorder/wrappers.h"

#include "common/shape.h"

union kept_shape {
  void *attribute;
  struct {
    int32_t block_bytes; /* 0 for contiguous data */
    int32_t stride_bytes;
  };
};

static int shape_key = MPI_KEYVAL_INVALID;

static int32_t saturated(int64_t value) { return value < INT32_MAX ? (int32_t)value : INT32_MAX; }

static union kept_shape shape_of_type(MPI_Datatype type, MPI_Count size) {
  union kept_shape kept = {0};
  int is_known = 0;
  if (shape_key == MPI_KEYVAL_INVALID)
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &shape_key, NULL);
  PMPI_Type_get_attr(type, shape_key, &kept.attribute, &is_known);
  if (is_known)
    return kept;
  struct sz_shape two = sz_shape_of(2, type); /* one item hides the gap after it */
  kept.block_bytes = two.blocks > 1 ? saturated(2 * size / two.blocks) : 0;
  kept.stride_bytes = saturated(two.stride_bytes);
  PMPI_Type_set_attr(type, shape_key, kept.attribute);
  return kept;
}

void sz_trace_shape(enum sz_action action, MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  MPI_Count start = 0;
  MPI_Count extent = 0;
  PMPI_Type_size_x(type, &size);
  PMPI_Type_get_extent_x(type, &start, &extent);
  if (size == extent)
    return;
  union kept_shape shape = shape_of_type(type, size);
  if (shape.block_bytes > 0 && count * size > shape.block_bytes)
    sz_note((struct sz_event){.action = (uint16_t)action,
                              .peer = SZ_NO_PEER,
                              .bytes = shape.block_bytes,
                              .tag = shape.stride_bytes});
}

void sz_forget_datatypes(void) {
  if (shape_key != MPI_KEYVAL_INVALID)
    PMPI_Type_free_keyval(&shape_key);
}
