/* declared WORK...: each rank does what its word says, or the last word, and prints its time.
 *   SECONDS:BYTES   computes so long alone, with this memory traffic
 *   send:RANK:BYTES, receive:RANK:BYTES   1000 messages, after a pause of 1 ms */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void smpi_zoo_compute(double alone_s, double traffic_bytes) __attribute__((weak));

enum { MESSAGES = 1000 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char *word = argv[rank + 1 < argc ? rank + 1 : argc - 1];
  char *rest = NULL;
  double alone_s = strtod(word, &rest);
  if (rest == word)
    usleep(1000);
  double start = MPI_Wtime();
  if (rest != word) {
    smpi_zoo_compute(alone_s, strtod(rest + 1, NULL));
  } else {
    int peer = (int)strtol(strchr(word, ':') + 1, &rest, 10);
    int bytes = (int)strtod(rest + 1, NULL);
    char *data = calloc((size_t)bytes, 1);
    for (int i = 0; i < MESSAGES; i++)
      if (*word == 's')
        MPI_Ssend(data, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
      else
        MPI_Recv(data, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    free(data);
  }
  printf("%d %.9e\n", rank, MPI_Wtime() - start);
  MPI_Finalize();
}
