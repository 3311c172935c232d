#include "common/shape.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

/* The runs of bytes that the library itself writes when it unpacks. */
static int64_t unpacked_blocks(int count, MPI_Datatype type) {
  enum { ROOM = 1 << 16 };
  char *packed = malloc(ROOM);
  char *memory = calloc(ROOM, 1);
  for (int i = 0; i < ROOM; i++)
    packed[i] = 1;
  MPI_Unpack(packed, ROOM, &(int){0}, memory, count, type, MPI_COMM_SELF);
  int64_t blocks = 0;
  for (int i = 0; i < ROOM; i++)
    blocks += memory[i] && (i == 0 || !memory[i - 1]);
  free(packed);
  free(memory);
  return blocks;
}

static void counts_the_blocks_of_each_constructor(void **state) {
  (void)state;
  enum { TYPES = 12 };
  MPI_Datatype types[TYPES];
  int sizes[] = {6, 7, 8};
  int starts[] = {1, 0, 0};
  MPI_Type_vector(9, 2, 5, MPI_DOUBLE, &types[0]);
  MPI_Type_vector(9, 5, 5, MPI_DOUBLE, &types[1]);
  MPI_Type_create_hvector(3, 1, 1000, types[0], &types[2]);
  MPI_Type_indexed(4, (int[]){1, 2, 0, 3}, (int[]){0, 1, 5, 9}, MPI_INT, &types[3]);
  MPI_Type_create_indexed_block(4, 2, (int[]){0, 2, 7, 11}, MPI_INT, &types[4]);
  MPI_Type_create_struct(3, (int[]){1, 2, 1}, (MPI_Aint[]){0, 4, 64},
                         (MPI_Datatype[]){MPI_INT, MPI_INT, types[0]}, &types[5]);
  MPI_Type_create_subarray(3, sizes, (int[]){4, 7, 1}, starts, MPI_ORDER_C, MPI_INT, &types[6]);
  MPI_Type_create_subarray(3, sizes, (int[]){4, 2, 8}, starts, MPI_ORDER_C, MPI_INT, &types[7]);
  MPI_Type_create_subarray(3, sizes, (int[]){4, 2, 8}, starts, MPI_ORDER_FORTRAN, MPI_INT,
                           &types[8]);
  MPI_Type_create_darray(
      4, 1, 2, (int[]){8, 12}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
      (int[]){MPI_DISTRIBUTE_DFLT_DARG, 3}, (int[]){2, 2}, MPI_ORDER_C, MPI_INT, &types[9]);
  MPI_Type_create_resized(MPI_DOUBLE, 0, 24, &types[10]);
  MPI_Type_contiguous(5, types[10], &types[11]);
  for (int i = 0; i < TYPES; i++) {
    MPI_Type_commit(&types[i]);
    assert_int_equal(sz_shape_of(1, types[i]).blocks, unpacked_blocks(1, types[i]));
  }
  assert_int_equal(sz_shape_of(1, types[0]).stride_bytes, 40);
  assert_int_equal(sz_shape_of(7, types[1]).blocks, 1);
  assert_int_equal(sz_shape_of(7, types[10]).blocks, 7);
  assert_int_equal(sz_shape_of(7, types[10]).stride_bytes, 24);
  for (int i = 0; i < TYPES; i++)
    MPI_Type_free(&types[i]);
}

static void makes_a_type_of_any_size_and_shape(void **state) {
  (void)state;
  for (int bytes = 60; bytes < 200; bytes += 7) {
    for (int blocks = 1; blocks < 40; blocks += 3) {
      MPI_Datatype type = sz_shape_type(bytes, (struct sz_shape){blocks, 128});
      int size = 0;
      MPI_Type_size(type, &size);
      assert_int_equal(size, bytes);
      assert_int_equal(sz_shape_of(1, type).blocks, blocks);
      assert_in_range(blocks > 1 ? sz_shape_of(1, type).stride_bytes : 128, 127, 128);
      MPI_Type_free(&type);
    }
  }
}

int main(void) {
  MPI_Init(NULL, NULL);
  const struct CMUnitTest tests[] = {cmocka_unit_test(counts_the_blocks_of_each_constructor),
                                     cmocka_unit_test(makes_a_type_of_any_size_and_shape)};
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  MPI_Finalize();
  return failures;
}
