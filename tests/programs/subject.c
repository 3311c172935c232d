/* A program to simulate. By its first argument:
 *   echo WORD...      prints its working folder, its input and the words
 *   send BYTES        sleeps 10 ms, sends to the last rank, and prints its hosts and the time taken
 *   hang              on four ranks, says so and never ends
 *   deadlock, abort, crash, fail   ends that way on rank 1 */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void echo(char **words) {
  char text[4096];
  puts(getcwd(text, sizeof text));
  while (fgets(text, sizeof text, stdin))
    fputs(text, stdout);
  for (; *words; words++)
    printf("[%s]\n", *words);
  fputs("its own complaint\n", stderr);
}

static void send_to_last(int rank, int ranks, int bytes) {
  char *data = calloc((size_t)bytes + 1, 1);
  char host[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  MPI_Get_processor_name(host, &length);
  usleep(10000);
  if (rank == 0)
    MPI_Send(data, bytes, MPI_BYTE, ranks - 1, 0, MPI_COMM_WORLD);
  if (rank == ranks - 1)
    MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("%d,%s,%.9f\n", rank, host, MPI_Wtime());
  free(data);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const char *task = argv[1];
  if (strcmp(task, "send") == 0)
    send_to_last(rank, ranks, (int)strtol(argv[2], NULL, 10));
  else if (rank == 0 && strcmp(task, "echo") == 0)
    echo(argv + 2);
  else if (rank == 3 && strcmp(task, "hang") == 0 && puts("hanging") && !fflush(stdout))
    pause();
  else if (rank == 1 && strcmp(task, "deadlock") == 0)
    MPI_Recv(NULL, 0, MPI_BYTE, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  else if (rank == 1 && strcmp(task, "abort") == 0)
    MPI_Abort(MPI_COMM_WORLD, 5);
  else if (rank == 1 && strcmp(task, "crash") == 0)
    raise(SIGSEGV);
  if (strcmp(task, "send") != 0)
    MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return rank == 1 && strcmp(task, "fail") == 0 ? 3 : 0;
}
