/* crowds BYTES...: all ranks send to rank 0, rank 0 sends to all, and all send to all. For each
 * size rank 0 prints the three rates through its link, in one direction. For SimGrid's one clock.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_RANKS = 64, REPEATS = 4 };

static int rank, ranks;

static int sends(int crowd, int from, int to) {
  return from != to && (crowd == 0 ? to == 0 : crowd == 1 ? from == 0 : 1);
}

static double rate_of(int crowd, char *data, int bytes) {
  MPI_Request requests[2 * MOST_RANKS * REPEATS];
  int count = 0;
  for (int i = 0; i < REPEATS * ranks; i++)
    if (sends(crowd, i % ranks, rank))
      MPI_Irecv(data, bytes, MPI_BYTE, i % ranks, 0, MPI_COMM_WORLD, &requests[count++]);
  double start = (int)MPI_Wtime() + 2;
  usleep((useconds_t)(1e6 * (start - MPI_Wtime()) + 1));
  start = MPI_Wtime();
  for (int i = 0; i < REPEATS * ranks; i++)
    if (sends(crowd, rank, i % ranks))
      MPI_Isend(data, bytes, MPI_BYTE, i % ranks, 0, MPI_COMM_WORLD, &requests[count++]);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  double own[2] = {-start, MPI_Wtime()};
  double all[2];
  MPI_Allreduce(own, all, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return (double)REPEATS * (ranks - 1) * bytes / (all[0] + all[1]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int i = 1; i < argc; i++) {
    int bytes = (int)strtol(argv[i], NULL, 10);
    char *data = calloc(1, (size_t)bytes);
    for (int crowd = 0; crowd < 3; crowd++) {
      double rate = rate_of(crowd, data, bytes);
      if (rank == 0)
        printf("%.6e%c", rate, crowd == 2 ? '\n' : ' ');
    }
    free(data);
  }
  MPI_Finalize();
  return 0;
}
