/* MPI's derived datatypes. SimGrid checks the arguments and makes the handle; where the data lies
 * is the runtime's own knowledge. */
#include "common/fail.h"
#include "mpi/calls.h"
#include "protocols/typemap.h"

#include <stdlib.h>

static MPI_Aint extent_of(MPI_Datatype type) { return sz_typemap_extent(sz_typemap(type)); }

static int repeated(int error, MPI_Aint count, MPI_Aint length, MPI_Aint stride, MPI_Datatype old,
                    const MPI_Datatype *made) {
  if (error == MPI_SUCCESS)
    sz_typemap_attach(
        sz_typemap_new(&(struct sz_type_part){0, count, stride, length, sz_typemap(old)}, 1),
        *made);
  return error;
}

int PMPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *made) {
  return repeated(SZ_SIMGRID(PMPI_Type_contiguous)(count, old, made), 1, count, 0, old, made);
}

int PMPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *made) {
  int error = SZ_SIMGRID(PMPI_Type_vector)(count, length, stride, old, made);
  return error ? error : repeated(error, count, length, stride * extent_of(old), old, made);
}

int PMPI_Type_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                      MPI_Datatype *made) {
  int error = SZ_SIMGRID(PMPI_Type_hvector)(count, length, stride, old, made);
  return repeated(error, count, length, stride, old, made);
}

int PMPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                             MPI_Datatype *made) {
  return PMPI_Type_hvector(count, length, stride, old, made);
}

/* Blocks as MPI's constructors list them. Of each pair of members, one is given. */
struct blocks {
  int count;
  const int *lengths;
  int length;
  const int *indices;
  const MPI_Aint *offsets;
  const MPI_Datatype *types;
  MPI_Datatype type;
};

static int listed(int error, struct blocks blocks, const MPI_Datatype *made) {
  if (error != MPI_SUCCESS)
    return error;
  struct sz_type_part *parts = sz_allocate((size_t)blocks.count + 1, sizeof *parts);
  for (int i = 0; i < blocks.count; i++) {
    struct sz_typemap *of = sz_typemap(blocks.types ? blocks.types[i] : blocks.type);
    MPI_Aint offset = blocks.offsets ? blocks.offsets[i] : 0;
    offset += blocks.indices ? blocks.indices[i] * sz_typemap_extent(of) : 0;
    parts[i] =
        (struct sz_type_part){offset, 1, 0, blocks.lengths ? blocks.lengths[i] : blocks.length, of};
  }
  struct sz_typemap *map = sz_typemap_new(parts, blocks.count);
  free(parts);
  if (blocks.types && !map->is_ub_set) /* as a compiler pads a struct */
    map->ub += (map->alignment - sz_typemap_extent(map) % map->alignment) % map->alignment;
  sz_typemap_attach(map, *made);
  return error;
}

int PMPI_Type_indexed(int count, const int *lengths, const int *indices, MPI_Datatype old,
                      MPI_Datatype *made) {
  return listed(SZ_SIMGRID(PMPI_Type_indexed)(count, lengths, indices, old, made),
                (struct blocks){count, lengths, .indices = indices, .type = old}, made);
}

int PMPI_Type_hindexed(int count, const int *lengths, const MPI_Aint *offsets, MPI_Datatype old,
                       MPI_Datatype *made) {
  return listed(SZ_SIMGRID(PMPI_Type_hindexed)(count, lengths, offsets, old, made),
                (struct blocks){count, lengths, .offsets = offsets, .type = old}, made);
}

int PMPI_Type_create_hindexed(int count, const int *lengths, const MPI_Aint *offsets,
                              MPI_Datatype old, MPI_Datatype *made) {
  return PMPI_Type_hindexed(count, lengths, offsets, old, made);
}

/* SimGrid's own two write past their memory when the blocks are empty. */
int PMPI_Type_create_indexed_block(int count, int length, const int *indices, MPI_Datatype old,
                                   MPI_Datatype *made) {
  return listed(
      SZ_SIMGRID(PMPI_Type_create_indexed_block)(length ? count : 0, length, indices, old, made),
      (struct blocks){count, .length = length, .indices = indices, .type = old}, made);
}

int PMPI_Type_create_hindexed_block(int count, int length, const MPI_Aint *offsets,
                                    MPI_Datatype old, MPI_Datatype *made) {
  return listed(
      SZ_SIMGRID(PMPI_Type_create_hindexed_block)(length ? count : 0, length, offsets, old, made),
      (struct blocks){count, .length = length, .offsets = offsets, .type = old}, made);
}

int PMPI_Type_struct(int count, const int *lengths, const MPI_Aint *offsets,
                     const MPI_Datatype *types, MPI_Datatype *made) {
  return listed(SZ_SIMGRID(PMPI_Type_struct)(count, lengths, offsets, types, made),
                (struct blocks){count, lengths, .offsets = offsets, .types = types}, made);
}

int PMPI_Type_create_struct(int count, const int *lengths, const MPI_Aint *offsets,
                            const MPI_Datatype *types, MPI_Datatype *made) {
  return PMPI_Type_struct(count, lengths, offsets, types, made);
}

int PMPI_Type_create_resized(MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *made) {
  int error =
      repeated(SZ_SIMGRID(PMPI_Type_create_resized)(old, lb, extent, made), 1, 1, 0, old, made);
  if (error == MPI_SUCCESS)
    sz_typemap_resize(sz_typemap(*made), lb, extent);
  return error;
}

/* A duplicate shares the map, which a predefined type gets only at its first use. */
int PMPI_Type_dup(MPI_Datatype old, MPI_Datatype *made) {
  if (old != MPI_DATATYPE_NULL)
    sz_typemap(old);
  return SZ_SIMGRID(PMPI_Type_dup)(old, made);
}

/* Of an array's `size` rows, takes `length` from `start` on, and so again every `period` rows.
 * The hold on `row` passes to the result. */
static struct sz_typemap *add_dimension(struct sz_typemap *row, MPI_Aint size, MPI_Aint start,
                                        MPI_Aint length, MPI_Aint period) {
  MPI_Aint extent = sz_typemap_extent(row);
  MPI_Aint whole = start + length <= size ? (size - start - length) / period + 1 : 0;
  MPI_Aint rest = start + whole * period;
  struct sz_type_part parts[] = {{start * extent, whole, period * extent, length, row},
                                 {rest * extent, 1, 0, rest < size ? size - rest : 0, row}};
  struct sz_typemap *map = sz_typemap_new(parts, 2);
  sz_typemap_resize(map, 0, size * extent);
  sz_typemap_release(row);
  return map;
}

int PMPI_Type_create_subarray(int dimensions, const int *sizes, const int *lengths,
                              const int *starts, int order, MPI_Datatype old, MPI_Datatype *made) {
  if (old == MPI_DATATYPE_NULL)
    return MPI_ERR_TYPE;
  /* SimGrid wants a committed type here, which MPI does not. */
  MPI_Datatype committed = MPI_DATATYPE_NULL;
  PMPI_Type_contiguous(1, old, &committed);
  PMPI_Type_commit(&committed);
  int error =
      SZ_SIMGRID(PMPI_Type_create_subarray)(dimensions, sizes, lengths, starts, order,
                                            sz_typemap(old)->part_count ? committed : old, made);
  PMPI_Type_free(&committed);
  if (error != MPI_SUCCESS || dimensions == 0)
    return error;
  struct sz_typemap *map = sz_typemap_hold(sz_typemap(old));
  for (int i = 0; i < dimensions; i++) {
    int axis = order == MPI_ORDER_C ? dimensions - 1 - i : i;
    map = add_dimension(map, sizes[axis], starts[axis], lengths[axis], sizes[axis] + 1);
  }
  sz_typemap_attach(map, *made);
  return MPI_SUCCESS;
}

static MPI_Aint dealt_length(int distribution, int length, int size, int side) {
  if (distribution == MPI_DISTRIBUTE_CYCLIC && length == MPI_DISTRIBUTE_DFLT_DARG)
    sz_fail("MPI_Type_create_darray: SimGrid's mpi.h cannot tell the default of a cyclic "
            "distribution from blocks of %d. For the default, pass 1",
            length);
  bool is_default = distribution == MPI_DISTRIBUTE_NONE || length == MPI_DISTRIBUTE_DFLT_DARG;
  return is_default ? (size - 1) / side + 1 : length;
}

/* SimGrid lacks it. The grid of ranks is in C's order, whatever the array's. */
int PMPI_Type_create_darray(int ranks, int rank, int dimensions, int *sizes, int *distributions,
                            int *lengths, int *sides, int order, MPI_Datatype old,
                            MPI_Datatype *made) {
  if (old == MPI_DATATYPE_NULL)
    return MPI_ERR_TYPE;
  if (rank < 0 || rank >= ranks || dimensions < 1 || !made)
    return MPI_ERR_ARG;
  for (int axis = 0; axis < dimensions; axis++)
    if (sizes[axis] < 1 || sides[axis] < 1 ||
        (lengths[axis] < 1 && distributions[axis] != MPI_DISTRIBUTE_NONE))
      return MPI_ERR_ARG;
  struct sz_typemap *map = sz_typemap_hold(sz_typemap(old));
  for (int i = 0; i < dimensions; i++) {
    int axis = order == MPI_ORDER_C ? dimensions - 1 - i : i;
    MPI_Aint place = rank;
    for (int later = axis + 1; later < dimensions; later++)
      place /= sides[later];
    MPI_Aint length = dealt_length(distributions[axis], lengths[axis], sizes[axis], sides[axis]);
    map =
        add_dimension(map, sizes[axis], place % sides[axis] * length, length, sides[axis] * length);
  }
  MPI_Aint item_bytes = sz_typemap(old)->bytes;
  SZ_SIMGRID(PMPI_Type_contiguous)(item_bytes ? (int)(map->bytes / item_bytes) : 0, old, made);
  sz_typemap_attach(map, *made);
  return MPI_SUCCESS;
}

#define BOUNDS(call, number, low, high)                                                            \
  int P##call(MPI_Datatype type, number lb[], number extent[]) {                                   \
    if (type == MPI_DATATYPE_NULL || !lb || !extent)                                               \
      return type == MPI_DATATYPE_NULL ? MPI_ERR_TYPE : MPI_ERR_ARG;                               \
    const struct sz_typemap *map = sz_typemap(type);                                               \
    *lb = map->low;                                                                                \
    *extent = map->high - map->low;                                                                \
    return MPI_SUCCESS;                                                                            \
  }

BOUNDS(MPI_Type_get_extent, MPI_Aint, lb, ub)
BOUNDS(MPI_Type_get_extent_x, MPI_Count, lb, ub)
BOUNDS(MPI_Type_get_true_extent, MPI_Aint, true_lb, true_ub)
BOUNDS(MPI_Type_get_true_extent_x, MPI_Count, true_lb, true_ub)

int PMPI_Type_extent(MPI_Datatype type, MPI_Aint *extent) {
  return PMPI_Type_get_extent(type, &(MPI_Aint){0}, extent);
}

int PMPI_Type_lb(MPI_Datatype type, MPI_Aint *lb) {
  return PMPI_Type_get_extent(type, lb, &(MPI_Aint){0});
}

int PMPI_Type_ub(MPI_Datatype type, MPI_Aint *ub) {
  int error = PMPI_Type_lb(type, ub);
  if (error == MPI_SUCCESS)
    *ub = sz_typemap(type)->ub;
  return error;
}

/* The bytes to move; negative for a call that SimGrid should refuse. */
static MPI_Aint packed_bytes(const void *data, int count, MPI_Datatype type, const void *packed,
                             int room_bytes, const int *position) {
  if (type == MPI_DATATYPE_NULL || count < 0 || !position || (count > 0 && (!data || !packed)))
    return -1;
  MPI_Aint bytes = count * sz_typemap(type)->bytes;
  return bytes <= room_bytes - *position ? bytes : -1;
}

int PMPI_Pack(const void *data, int count, MPI_Datatype type, void *packed, int room_bytes,
              int *position, MPI_Comm comm) {
  MPI_Aint bytes = packed_bytes(data, count, type, packed, room_bytes, position);
  if (bytes < 0)
    return SZ_SIMGRID(PMPI_Pack)(data, count, type, packed, room_bytes, position, comm);
  sz_typemap_pack(sz_typemap(type), data, (char *)packed + *position, bytes);
  *position += (int)bytes;
  return MPI_SUCCESS;
}

int PMPI_Unpack(const void *packed, int room_bytes, int *position, void *data, int count,
                MPI_Datatype type, MPI_Comm comm) {
  MPI_Aint bytes = packed_bytes(data, count, type, packed, room_bytes, position);
  if (bytes < 0)
    return SZ_SIMGRID(PMPI_Unpack)(packed, room_bytes, position, data, count, type, comm);
  sz_typemap_unpack(sz_typemap(type), (const char *)packed + *position, data, bytes);
  *position += (int)bytes;
  return MPI_SUCCESS;
}
