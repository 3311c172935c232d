/* halo BYTES STEPS NEIGHBOURS: in each step, a rank of a square grid sends to one or four
 * neighbours. With one, that is a ring of MPI_Sendrecv. */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  enum { MOST = 4 };
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int bytes = (int)strtol(argv[1], NULL, 10), steps = (int)strtol(argv[2], NULL, 10);
  int neighbours = strtol(argv[3], NULL, 10) == 1 ? 1 : MOST, side = 1;
  while (side * side < ranks)
    side++;
  const int offsets[MOST] = {1, ranks - 1, side, ranks - side};
  char *out = calloc(2 * (size_t)neighbours, bytes), *in = out + neighbours * (size_t)bytes;
  for (int step = 0; step < steps; step++) {
    if (neighbours == 1) {
      MPI_Sendrecv(out, bytes, MPI_BYTE, (rank + 1) % ranks, 0, in, bytes, MPI_BYTE,
                   (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      continue;
    }
    MPI_Request requests[2 * MOST];
    for (int i = 0; i < neighbours; i++)
      MPI_Irecv(in + i * (size_t)bytes, bytes, MPI_BYTE, (rank + ranks - offsets[i]) % ranks, i,
                MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < neighbours; i++)
      MPI_Isend(out + i * (size_t)bytes, bytes, MPI_BYTE, (rank + offsets[i]) % ranks, i,
                MPI_COMM_WORLD, &requests[neighbours + i]);
    MPI_Waitall(2 * neighbours, requests, MPI_STATUSES_IGNORE);
  }
  free(out);
  MPI_Finalize();
  return 0;
}
