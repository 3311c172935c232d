#include "common/shape.h"

#include <stdbool.h>
#include <stdlib.h>

/* A constructor's arguments. Its integers, addresses and large counts follow each other. */
struct contents {
  int combiner;
  MPI_Count integers, addresses, counts, types;
  MPI_Count *numbers;
  MPI_Datatype *old_types;
};

static struct contents envelope_of(MPI_Datatype type) {
  struct contents made = {0};
#if MPI_VERSION >= 4
  PMPI_Type_get_envelope_c(type, &made.integers, &made.addresses, &made.counts, &made.types,
                           &made.combiner);
#else
  int lengths[3] = {0};
  PMPI_Type_get_envelope(type, &lengths[0], &lengths[1], &lengths[2], &made.combiner);
  made.integers = lengths[0], made.addresses = lengths[1], made.types = lengths[2];
#endif
  return made;
}

static void *zeroed(MPI_Count count, size_t bytes) {
  void *memory = calloc((size_t)count + 1, bytes);
  if (!memory)
    abort();
  return memory;
}

static void read_contents(MPI_Datatype type, struct contents *made) {
  int *integers = zeroed(made->integers, sizeof *integers);
  MPI_Aint *addresses = zeroed(made->addresses, sizeof *addresses);
  made->numbers = zeroed(made->integers + made->addresses + made->counts, sizeof *made->numbers);
  made->old_types = zeroed(made->types, sizeof(MPI_Datatype));
#if MPI_VERSION >= 4
  PMPI_Type_get_contents_c(type, made->integers, made->addresses, made->counts, made->types,
                           integers, addresses, made->numbers + made->integers + made->addresses,
                           made->old_types);
#else
  PMPI_Type_get_contents(type, (int)made->integers, (int)made->addresses, (int)made->types,
                         integers, addresses, made->old_types);
#endif
  for (MPI_Count i = 0; i < made->integers + made->addresses; i++)
    made->numbers[i] = i < made->integers ? integers[i] : addresses[i - made->integers];
  free(integers);
  free(addresses);
}

static void free_contents(struct contents *made) {
  for (MPI_Count i = 0; i < made->types; i++)
    if (envelope_of(made->old_types[i]).types > 0)
      PMPI_Type_free(&made->old_types[i]);
  free(made->numbers);
  free(made->old_types);
}

static struct sz_layout layout_of(MPI_Datatype type);

/* For the constructors that list their rows. Rows that touch make one block. */
static int64_t listed_blocks(const struct contents *made) {
  int combiner = made->combiner;
  bool has_one_length =
      combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
  bool is_in_elements = combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
  MPI_Count rows = made->numbers[0];
  const MPI_Count *offsets = made->numbers + 1 + (has_one_length ? 1 : rows);
  struct sz_layout old = {0};
  int64_t blocks = 0;
  for (MPI_Count row = 0, end = 0; row < rows; row++) {
    if (row < made->types)
      old = layout_of(made->old_types[row]);
    MPI_Count length = made->numbers[has_one_length ? 1 : 1 + row];
    if (length == 0 || old.size == 0)
      continue;
    MPI_Count start = offsets[row] * (is_in_elements ? old.extent : 1) + old.true_start;
    blocks += sz_shape_of_items(length, old).blocks - (blocks > 0 && start == end);
    end = start + (length - 1) * old.extent + old.true_extent;
  }
  return blocks;
}

/* How many elements of a subarray or a distributed array lie in a row. */
static MPI_Count array_row_length(const struct contents *made) {
  bool is_subarray = made->combiner == MPI_COMBINER_SUBARRAY;
  const MPI_Count *rest = made->numbers + (is_subarray ? 1 : 3);
  MPI_Count dimensions = rest[-1];
  const MPI_Count *sizes = made->counts ? made->numbers + made->integers : rest;
  const MPI_Count *ways = made->counts ? rest : rest + dimensions;
  bool is_c_order = made->numbers[made->integers - 1] == MPI_ORDER_C;
  MPI_Count length = 1;
  for (MPI_Count step = 0; step < dimensions; step++) {
    MPI_Count i = is_c_order ? dimensions - 1 - step : step;
    MPI_Count part = sizes[i];
    if (is_subarray)
      part = sizes[dimensions + i];
    else if (ways[2 * dimensions + i] > 1 && ways[dimensions + i] != MPI_DISTRIBUTE_DFLT_DARG)
      part = ways[dimensions + i];
    else if (ways[2 * dimensions + i] > 1)
      part = ways[i] == MPI_DISTRIBUTE_CYCLIC ? 1 : (part - 1) / ways[2 * dimensions + i] + 1;
    length *= part;
    if (part < sizes[i])
      break;
  }
  return length;
}

/* For the constructors whose rows are all alike. */
static int64_t regular_blocks(const struct contents *made, MPI_Count bytes) {
  struct sz_layout old = layout_of(made->old_types[0]);
  MPI_Count elements = bytes / old.size;
  MPI_Count length = elements;
  if (made->combiner == MPI_COMBINER_VECTOR || made->combiner == MPI_COMBINER_HVECTOR)
    length = made->numbers[1];
  if (made->combiner == MPI_COMBINER_SUBARRAY || made->combiner == MPI_COMBINER_DARRAY)
    length = array_row_length(made);
  return ((elements - 1) / length + 1) * sz_shape_of_items(length, old).blocks;
}

static struct sz_layout layout_of(MPI_Datatype type) {
  MPI_Count size, start, extent, true_start, true_extent;
  PMPI_Type_size_x(type, &size);
  PMPI_Type_get_extent_x(type, &start, &extent);
  PMPI_Type_get_true_extent_x(type, &true_start, &true_extent);
  struct sz_layout layout = {size, extent, true_start, true_extent, size > 0};
  struct contents made = envelope_of(type);
  if (size == 0 || size == true_extent || made.types == 0)
    return layout;
  read_contents(type, &made);
  int combiner = made.combiner;
  bool is_listed = combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_HINDEXED ||
                   combiner == MPI_COMBINER_INDEXED_BLOCK ||
                   combiner == MPI_COMBINER_HINDEXED_BLOCK || combiner == MPI_COMBINER_STRUCT;
  layout.blocks = is_listed ? listed_blocks(&made) : regular_blocks(&made, size);
  free_contents(&made);
  return layout;
}

struct sz_shape sz_shape_of(int64_t count, MPI_Datatype type) {
  return count > 0 ? sz_shape_of_items(count, layout_of(type)) : (struct sz_shape){0};
}

/* The first blocks are a byte longer, where the size does not divide. */
MPI_Datatype sz_shape_type(int64_t bytes, struct sz_shape shape) {
  int64_t blocks = shape.blocks > 1 ? shape.blocks : 1;
  int length = (int)(bytes / blocks);
  int longer = (int)(bytes % blocks);
  MPI_Aint shortest = length + (longer > 0) + 1; /* or the blocks would merge */
  MPI_Aint stride = shape.stride_bytes > shortest ? shape.stride_bytes : shortest;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  PMPI_Type_create_hvector((int)blocks - longer, length, stride, MPI_BYTE, &type);
  if (longer) {
    MPI_Datatype parts[2] = {MPI_DATATYPE_NULL, type};
    PMPI_Type_create_hvector(longer, length + 1, stride, MPI_BYTE, &parts[0]);
    PMPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, longer * stride}, parts, &type);
    PMPI_Type_free(&parts[0]);
    PMPI_Type_free(&parts[1]);
  }
  PMPI_Type_commit(&type);
  return type;
}
