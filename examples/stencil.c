/* stencil SIDE STEPS: heat spreads in a cube of SIDE^3 cells, of which each rank has a block. Each
 * step swaps faces with the neighbours, and every tenth finds the hottest cell.
 *
 * The start is a slope plus a sine wave. The slope stays and the wave fades by a known factor at
 * each step, so the result can be checked exactly. */
#include "example.h"

#include <math.h>

#define PI 3.14159265358979323846
#define DIFFUSION 0.125

enum { AXES = 3, FACES = 6, STEPS_PER_MAXIMUM = 10 };

/* Its cells count from 1 along each axis. Layers 0 and cells + 1 belong to neighbours or walls. */
struct block {
  MPI_Comm grid;
  int side, offset[AXES], cells[AXES], neighbour[FACES];
  size_t stride[AXES], volume;
  double *outgoing[FACES], *incoming[FACES];
};

static int face_cells(const struct block *block, int face) {
  return block->cells[(face / 2 + 1) % AXES] * block->cells[(face / 2 + 2) % AXES];
}

static struct block my_block(const struct example *run) {
  struct block block = {.side = run->size, .volume = 1};
  int parts[AXES] = {0}, is_periodic[AXES] = {0}, place[AXES];
  MPI_Dims_create(run->ranks, AXES, parts);
  MPI_Cart_create(MPI_COMM_WORLD, AXES, parts, is_periodic, 0, &block.grid);
  MPI_Cart_coords(block.grid, run->rank, AXES, place);
  for (int axis = AXES - 1; axis >= 0; axis--) {
    if (parts[axis] > block.side)
      refuse("the cube is too small for so many ranks");
    block.offset[axis] = first_item(block.side, place[axis], parts[axis]);
    block.cells[axis] = first_item(block.side, place[axis] + 1, parts[axis]) - block.offset[axis];
    block.stride[axis] = block.volume;
    block.volume *= (size_t)block.cells[axis] + 2;
    int lower_face = 2 * axis;
    MPI_Cart_shift(block.grid, axis, 1, &block.neighbour[lower_face],
                   &block.neighbour[lower_face + 1]);
  }
  for (int face = 0; face < FACES; face++) {
    block.outgoing[face] = allocate((size_t)face_cells(&block, face), sizeof(double));
    block.incoming[face] = allocate((size_t)face_cells(&block, face), sizeof(double));
  }
  return block;
}

/* Packs a face's own layer, or unpacks into the one beyond it. */
static void copy_face(const struct block *block, int face, double *field, bool packs) {
  int axis = face / 2, outer = axis == 0 ? 1 : 0, inner = axis == 2 ? 1 : 2;
  int layer = face % 2 ? block->cells[axis] + !packs : packs;
  double *buffer = packs ? block->outgoing[face] : block->incoming[face];
  for (int row = 1; row <= block->cells[outer]; row++) {
    double *cell = field + (size_t)layer * block->stride[axis] + (size_t)row * block->stride[outer];
    for (int column = 1; column <= block->cells[inner]; column++) {
      cell += block->stride[inner];
      if (packs)
        *buffer++ = *cell;
      else
        *cell = *buffer++;
    }
  }
}

static void swap_faces(const struct block *block, double *field) {
  MPI_Request requests[2 * FACES];
  MPI_Status statuses[2 * FACES];
  int pending = 0;
  for (int face = 0; face < FACES; face++) {
    int peer = block->neighbour[face], count = face_cells(block, face);
    if (peer == MPI_PROC_NULL)
      continue;
    MPI_Irecv(block->incoming[face], count, MPI_DOUBLE, peer, 0, block->grid, &requests[pending++]);
    copy_face(block, face, field, true);
    MPI_Isend(block->outgoing[face], count, MPI_DOUBLE, peer, 0, block->grid, &requests[pending++]);
  }
  MPI_Waitall(pending, requests, statuses);
  for (int face = 0; face < FACES; face++)
    if (block->neighbour[face] != MPI_PROC_NULL)
      copy_face(block, face, field, false);
}

/* Returns the block's hottest cell. */
static double diffuse(const struct block *block, const double *field, double *next) {
  size_t plane = block->stride[0], row = block->stride[1];
  double hottest = 0;
  for (size_t x = 1; x <= (size_t)block->cells[0]; x++)
    for (size_t y = 1; y <= (size_t)block->cells[1]; y++)
      for (size_t z = 1; z <= (size_t)block->cells[2]; z++) {
        size_t at = x * plane + y * row + z;
        double around = field[at - plane] + field[at + plane] + field[at - row] + field[at + row] +
                        field[at - 1] + field[at + 1];
        next[at] = field[at] + DIFFUSION * (around - FACES * field[at]);
        hottest = next[at] > hottest ? next[at] : hottest;
      }
  return hottest;
}

/* The field after so many steps, with the layers around the block. */
static double *exact_field(const struct block *block, int steps) {
  double angle = PI / (block->side + 1);
  double height = pow(1 - FACES * DIFFUSION * (1 - cos(angle)), steps);
  double *field = allocate(block->volume, sizeof *field);
  double *sine = allocate((size_t)block->side + 2, sizeof *sine);
  for (int place = 1; place <= block->side; place++)
    sine[place] = sin(angle * place);
  double *cell = field;
  for (int x = block->offset[0]; x <= block->offset[0] + block->cells[0] + 1; x++)
    for (int y = block->offset[1]; y <= block->offset[1] + block->cells[1] + 1; y++)
      for (int z = block->offset[2]; z <= block->offset[2] + block->cells[2] + 1; z++)
        *cell++ = (x + 2.0 * y + 3.0 * z) / block->side + height * sine[x] * sine[y] * sine[z];
  free(sine);
  return field;
}

static bool is_exact(const struct block *block, const double *field, int steps) {
  double *exact = exact_field(block, steps);
  bool agrees = true;
  for (size_t x = 1; x <= (size_t)block->cells[0]; x++)
    for (size_t y = 1; y <= (size_t)block->cells[1]; y++)
      for (size_t z = 1; z <= (size_t)block->cells[2]; z++) {
        size_t at = x * block->stride[0] + y * block->stride[1] + z;
        agrees = agrees && fabs(field[at] - exact[at]) < 1e-9;
      }
  free(exact);
  return agrees;
}

int main(int argc, char **argv) {
  struct example run =
      begin_example(argc, argv, 10000, "Usage: stencil SIDE STEPS (SIDE <= 10000)");
  struct block block = my_block(&run);
  double *field = exact_field(&block, 0), *next = exact_field(&block, 0);
  bool is_stable = true;
  for (int step = 1; step <= run.repeats; step++) {
    swap_faces(&block, field);
    double hottest = diffuse(&block, field, next);
    if (step % STEPS_PER_MAXIMUM == 0) {
      MPI_Allreduce(MPI_IN_PLACE, &hottest, 1, MPI_DOUBLE, MPI_MAX, block.grid);
      /* The slope reaches 6, and the wave 1. */
      is_stable = is_stable && hottest <= 7;
    }
    double *old = field;
    field = next;
    next = old;
  }
  bool is_right = is_stable && is_exact(&block, field, run.repeats);
  for (int face = 0; face < FACES; face++) {
    free(block.outgoing[face]);
    free(block.incoming[face]);
  }
  free(field);
  free(next);
  return end_example(&run, is_right);
}
