/* A one-dimensional stencil: each step exchanges halos while it computes and polls, then computes
 * on its own. Arguments: steps, halo bytes, sweeps in each step. Rank 0 prints the total time and
 * the part of it spent computing. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 4096 };

static double sweep(double *cells, long count) {
  double start = MPI_Wtime();
  for (long pass = 0; pass < count; pass++)
    for (int i = 1; i < CELLS - 1; i++)
      cells[i] = 0.25 * cells[i - 1] + 0.5 * cells[i] + 0.25 * cells[i + 1];
  return MPI_Wtime() - start;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  long steps = strtol(argv[1], NULL, 10);
  int bytes = (int)strtol(argv[2], NULL, 10);
  long sweeps = strtol(argv[3], NULL, 10);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char *halos = calloc(2, (size_t)bytes);
  double *cells = malloc(CELLS * sizeof *cells);
  for (int i = 0; i < CELLS; i++)
    cells[i] = 1 + i % 7;
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  double computing = 0;
  for (long step = 0; step < steps; step++) {
    MPI_Request requests[2];
    MPI_Irecv(halos, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(halos + bytes, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    int is_in = 0;
    for (long done = 0; done < sweeps / 4; done += 4) {
      computing += sweep(cells, 4);
      if (!is_in)
        MPI_Test(&requests[0], &is_in, MPI_STATUS_IGNORE);
    }
    while (!is_in)
      MPI_Test(&requests[0], &is_in, MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    computing += sweep(cells, sweeps - sweeps / 4);
  }
  double elapsed = MPI_Wtime() - start;
  if (rank == 0)
    printf("%.6f %.3f\n", elapsed, computing / elapsed);
  fflush(stdout);
  free(cells);
  free(halos);
  MPI_Finalize();
  return 0;
}
