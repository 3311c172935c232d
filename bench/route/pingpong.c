/* What `smpi-zoo check` runs in SimGrid: prints the one-way time of each size given, in seconds.
 * Unlike the benchmark it sends nothing first, so it meets a platform as a small program does. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMED_TRIPS = 2 };

static void round_trip(int rank, char *buffer, int size) {
  if (rank == 0)
    MPI_Send(buffer, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(buffer, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1)
    MPI_Send(buffer, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static double one_way_s(int rank, int size) {
  char *buffer = calloc((size_t)size + 1, 1);
  round_trip(rank, buffer, size);
  double start_s = MPI_Wtime();
  for (int trip = 0; trip < TIMED_TRIPS; trip++)
    round_trip(rank, buffer, size);
  double elapsed_s = rank == 0 ? MPI_Wtime() - start_s : 0;
  free(buffer);
  return elapsed_s / (2 * TIMED_TRIPS);
}

int main(int argc, char **argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 1; i < argc; i++) {
    double time_s = one_way_s(rank, (int)strtol(argv[i], NULL, 10));
    if (rank == 0)
      printf("time %.12e\n", time_s);
  }
  /* Nearly every program broadcasts, and some algorithms fail even on two ranks. */
  MPI_Bcast(&argc, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
