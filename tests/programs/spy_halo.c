/* spy_halo STEPS CELLS SWEEPS: a stencil on a ring of ranks, which swaps faces of CELLS doubles in
 * a Cartesian communicator and sums in its rows and columns. Prints the seconds that it took. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LAYERS = 6 };

static void relax(double *field, int cells, int sweeps) {
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (int i = cells; i < (LAYERS - 1) * cells; i++)
      field[i] = 0.5 * field[i] + 0.25 * (field[i - cells] + field[i + cells]) + 1e-3;
}

/* MPICH over TCP may hang in MPI_Finalize, unless all ranks have talked and then paused. */
static void settle(int rank, int size) {
  for (int step = 1; step < size; step++)
    MPI_Sendrecv(NULL, 0, MPI_BYTE, (rank + step) % size, 9, NULL, 0, MPI_BYTE,
                 (rank + size - step) % size, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  usleep(100000);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  double start = MPI_Wtime();
  int steps = atoi(argv[1]), cells = atoi(argv[2]), sweeps = atoi(argv[3]);
  int rank, size, below, above, sides[2] = {0, 0};
  MPI_Comm grid, column, row;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Dims_create(size, 2, sides);
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides, (int[]){1, 1}, 0, &grid);
  MPI_Cart_sub(grid, (int[]){1, 0}, &column);
  MPI_Cart_sub(grid, (int[]){0, 1}, &row);
  MPI_Cart_shift(column, 0, 1, &below, &above);
  double *field = calloc((size_t)cells * LAYERS, sizeof *field);
  for (int step = 0; step < steps; step++) {
    MPI_Request requests[4];
    MPI_Irecv(field, cells, MPI_DOUBLE, below, 0, column, &requests[0]);
    MPI_Irecv(field + (LAYERS - 1L) * cells, cells, MPI_DOUBLE, above, 1, column, &requests[1]);
    MPI_Isend(field + (LAYERS - 2L) * cells, cells, MPI_DOUBLE, above, 0, column, &requests[2]);
    MPI_Isend(field + cells, cells, MPI_DOUBLE, below, 1, column, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    relax(field, cells, sweeps);
    double sum = field[cells];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, row);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, column);
  }
  settle(rank, size);
  if (rank == 0)
    printf("%.4f\n", MPI_Wtime() - start);
  free(field);
  MPI_Finalize();
}
