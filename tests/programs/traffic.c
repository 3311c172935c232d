/* traffic PATTERN BYTES...: rank 0 prints the time of three rounds of the pattern, for each size.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef SMPI_SHARED_MALLOC
#define SMPI_SHARED_MALLOC malloc
#define SMPI_SHARED_FREE free
#endif

enum { MOST_RANKS = 64, ROUNDS = 3 };

static int ranks;

/* How many times the size one rank sends to another. */
static double weight(const char *pattern, int round, int from, int to) {
  unsigned hash = (unsigned)(1 + from + 64 * to + 4096 * round) * 2654435761U >> 16;
  int side = 8, step = (to - from + ranks) % ranks;
  const struct {
    const char *name;
    double weight;
  } patterns[] = {
      {"shift", step == side + 1},
      {"halo", step == 1 || step == side || step == ranks - 1 || step == ranks - side},
      {"bisection", step == ranks / 2},
      {"transpose", to == from % side * side + from / side},
      {"incast", to % 32 == 0},
      {"outcast", from % 32 == 0},
      {"all", 1},
      {"random", hash % 16 == 0},
      {"mixed", hash % 8 == 0 ? 1.0 / (1 << hash / 8 % 12) : 0},
      {"hotspot", to < 2 ? 0.25 : step == 13},
  };
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
    if (strcmp(patterns[i].name, pattern) == 0)
      return from == to ? 0 : patterns[i].weight;
  abort();
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int i = 2; i < argc; i++) {
    double bytes = strtod(argv[i], NULL);
    char *data = SMPI_SHARED_MALLOC((size_t)bytes);
    MPI_Barrier(MPI_COMM_WORLD);
    double own[2] = {-MPI_Wtime()}, all[2];
    for (int round = 0; round < ROUNDS; round++) {
      MPI_Request requests[2 * MOST_RANKS];
      int count = 0;
      for (int peer = 0; peer < ranks; peer++) {
        int in = (int)(bytes * weight(argv[1], round, peer, rank));
        int out = (int)(bytes * weight(argv[1], round, rank, peer));
        if (in > 0)
          MPI_Irecv(data, in, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[count++]);
        if (out > 0)
          MPI_Isend(data, out, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[count++]);
      }
      MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    }
    own[1] = MPI_Wtime();
    MPI_Allreduce(own, all, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
      printf("%.9e\n", all[0] + all[1]);
    SMPI_SHARED_FREE(data);
  }
  MPI_Finalize();
  return 0;
}
