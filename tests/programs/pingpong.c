/* Prints the one-way time of each size given, in seconds. It shares no code with the benchmark. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void round_trip(int rank, char *buffer, int size) {
  if (rank == 0)
    MPI_Send(buffer, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(buffer, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1)
    MPI_Send(buffer, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 1; i < argc; i++) {
    int size = (int)strtol(argv[i], NULL, 10);
    char *buffer = calloc((size_t)size + 1, 1);
    round_trip(rank, buffer, size);
    double start = MPI_Wtime();
    round_trip(rank, buffer, size);
    if (rank == 0)
      printf("%.9e\n", (MPI_Wtime() - start) / 2);
    free(buffer);
  }
  MPI_Finalize();
  return 0;
}
