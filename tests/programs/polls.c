/* Rank 1 polls for a message of rank 0, and prints "ended". By the argument, that message is:
 *   late, large   sent after a sleep; a megabyte
 *   endless       never sent
 *   counted       never sent, and rank 1 gives up after 1000 polls
 *   working       the same, with some computing between two polls
 *   deadline      never sent, and rank 1 gives up after 10 ms */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BYTES = 1000000, POLLS = 1000, STEPS_OF_WORK = 50000 };

static char data[BYTES];
static const char *task;

static bool is(const char *name) { return strcmp(task, name) == 0; }

static bool gives_up(long polls) {
  for (volatile int step = 0; is("working") && step < STEPS_OF_WORK; step++)
    continue;
  if (is("deadline"))
    return MPI_Wtime() > 0.01;
  return (is("counted") || is("working")) && polls == POLLS;
}

static void poll_for_message(void) {
  MPI_Request request;
  MPI_Irecv(data, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
  int has_come = 0;
  for (long polls = 0; !has_come && !gives_up(polls); polls++)
    MPI_Test(&request, &has_come, MPI_STATUS_IGNORE);
  if (!has_come)
    MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  puts("ended");
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  task = argv[1];
  if (rank == 0 && is("late"))
    usleep(10000);
  if (rank == 0 && (is("late") || is("large")))
    MPI_Send(data, is("large") ? BYTES : 1, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  if (rank == 1)
    poll_for_message();
  MPI_Finalize();
  return 0;
}
