/* Link this into a program that hangs in MPI_Finalize, as any may with MPICH 4.0 over TCP: a rank
 * waits there for an answer from one that has stopped listening. It does not happen if all ranks
 * have talked to each other and then paused. Other libraries and SimGrid do not need it. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <mpi.h>
#include <time.h>

static int talk_and_pause(MPI_Comm self, int key, void *value, void *state) {
  (void)self, (void)key, (void)value, (void)state;
  int rank, ranks;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int step = 1; step < ranks; step++)
    PMPI_Sendrecv(NULL, 0, MPI_BYTE, (rank + step) % ranks, 0, NULL, 0, MPI_BYTE,
                  (rank + ranks - step) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  /* By the clock, since the signals of `spy --fold` cut a sleep short. */
  for (double end_s = PMPI_Wtime() + 0.1; PMPI_Wtime() < end_s;)
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  return MPI_SUCCESS;
}

/* MPI deletes this attribute inside MPI_Finalize, so the pause is no part of the program's time. */
int MPI_Finalize(void) {
  int key;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, talk_and_pause, &key, NULL);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  return PMPI_Finalize();
}
