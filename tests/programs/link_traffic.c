/* link_traffic PATTERN BYTES STEPS ...: only communicates. For each three words rank 0 prints the
 * seconds from a common start until the last rank is done. For SimGrid's one clock.
 *   pingpong   between the first rank and the last
 *   near       between the first two ranks
 *   bisect     each rank of the lower half sends to one of the upper
 *   exchange   the same pairs send both ways at once
 *   incast     all send to rank 0
 *   alltoall, allgather, bcast, allreduce   the collective */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank, ranks;

static void pingpong(char *data, int bytes, int peer) {
  if (rank == 0)
    MPI_Send(data, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
  if (rank == 0 || rank == peer)
    MPI_Recv(data, bytes, MPI_BYTE, peer - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == peer)
    MPI_Send(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static void incast(char *data, int bytes) {
  MPI_Request *requests = calloc((size_t)ranks, sizeof(MPI_Request));
  for (int from = 1; from < ranks && rank == 0; from++)
    MPI_Irecv(data, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, &requests[from - 1]);
  if (rank == 0)
    MPI_Waitall(ranks - 1, requests, MPI_STATUSES_IGNORE);
  else
    MPI_Send(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  free(requests);
}

static void step(const char *pattern, char *sent, char *received, int bytes) {
  int half = ranks / 2;
  int peer = rank < half ? rank + half : rank < 2 * half ? rank - half : MPI_PROC_NULL;
  if (strcmp(pattern, "pingpong") == 0 || strcmp(pattern, "near") == 0)
    pingpong(sent, bytes, pattern[0] == 'p' ? ranks - 1 : 1);
  else if (strcmp(pattern, "incast") == 0)
    incast(sent, bytes);
  else if (strcmp(pattern, "alltoall") == 0)
    MPI_Alltoall(sent, bytes, MPI_BYTE, received, bytes, MPI_BYTE, MPI_COMM_WORLD);
  else if (strcmp(pattern, "allgather") == 0)
    MPI_Allgather(sent, bytes, MPI_BYTE, received, bytes, MPI_BYTE, MPI_COMM_WORLD);
  else if (strcmp(pattern, "bcast") == 0)
    MPI_Bcast(sent, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
  else if (strcmp(pattern, "allreduce") == 0)
    MPI_Allreduce(sent, received, bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  else if (strcmp(pattern, "exchange") == 0)
    MPI_Sendrecv(sent, bytes, MPI_BYTE, peer, 0, received, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  else if (rank < half)
    MPI_Send(sent, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
  else
    MPI_Recv(received, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double latest(double own_s) {
  double latest_s = 0;
  MPI_Allreduce(&own_s, &latest_s, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return latest_s;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (char **words = argv + 1; words + 2 < argv + argc; words += 3) {
    int bytes = (int)strtol(words[1], NULL, 10);
    bool has_blocks = strcmp(words[0], "alltoall") == 0 || strcmp(words[0], "allgather") == 0;
    size_t blocks = has_blocks ? (size_t)ranks : 1;
    char *sent = calloc(blocks, (size_t)bytes);
    char *received = calloc(blocks, (size_t)bytes);
    double start_s = latest(MPI_Wtime()) + 0.5;
    struct timespec rest = {0, (long)(1e9 * (start_s - MPI_Wtime()))};
    nanosleep(&rest, NULL);
    for (long left = strtol(words[2], NULL, 10); left > 0; left--)
      step(words[0], sent, received, bytes);
    double end_s = MPI_Wtime();
    usleep(100000); /* or the first to be done would disturb the others */
    end_s = latest(end_s);
    if (rank == 0)
      printf("%.9g\n", end_s - start_s);
    free(sent);
    free(received);
  }
  MPI_Finalize();
  return 0;
}
