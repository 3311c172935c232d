/* one_collective allreduce|reduce_scatter BYTES: prints the seconds of one call in a loop. BYTES is
 * what each rank gets. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS = 20 };

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int count = (int)strtol(argv[2], NULL, 10) / (int)sizeof(float);
  float *given = calloc((size_t)count * (size_t)ranks, sizeof *given);
  float *sums = calloc((size_t)count, sizeof *sums);
  MPI_Barrier(MPI_COMM_WORLD);
  double start_s = MPI_Wtime();
  for (int call = 0; call < CALLS; call++) {
    if (strcmp(argv[1], "allreduce") == 0)
      MPI_Allreduce(given, sums, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    else
      MPI_Reduce_scatter_block(given, sums, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0)
    printf("%.9e\n", (MPI_Wtime() - start_s) / CALLS);
  free(given);
  free(sums);
  MPI_Finalize();
  return 0;
}
