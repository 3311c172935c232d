/* triad BYTES SWEEPS STEPS: each rank sweeps three arrays of BYTES together, SWEEPS times between
 * two barriers. Rank 0 prints the bytes per second of all ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  size_t count = (size_t)(strtod(argv[1], NULL) / 24);
  long sweeps = strtol(argv[2], NULL, 10);
  long steps = strtol(argv[3], NULL, 10);
  double *a = malloc(24 * count);
  for (size_t i = 0; i < 3 * count; i++)
    a[i] = 1;
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (long step = 0; step < steps; step++) {
    for (long sweep = 0; sweep < sweeps; sweep++) {
      for (size_t i = 0; i < count; i++)
        a[i] = a[count + i] + 3 * a[2 * count + i];
      __asm__ volatile("" : : "r"(a) : "memory");
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  double bytes = 24 * (double)count * (double)(sweeps * steps * ranks);
  double elapsed_s = MPI_Wtime() - start;
  if (rank == 0)
    printf("%.6e\n", bytes / elapsed_s);
  free(a);
  MPI_Finalize();
}
