/* timings WHAT BYTES [SECONDS]: rank 0 prints the time of one step between ranks 0 and 1.
 *   pingpong   one way; with SECONDS, each rank first computes for that many real seconds
 *   exchange   both ways at once
 *   broadcast  one of many in a row, to rank 0
 *   stream     one message of many in a row
 *   fresh      one way, of bytes that were just written
 *   absent     a send whose receiver has posted its receive, and then sleeps for SECONDS
 *   late       an allreduce, before which rank 0 sleeps for SECONDS and then looks for messages
 *   mouse      a round trip of 1 byte, while rank 2 sends BYTES to rank 3 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank, bytes;
static char *out, *in;
static double seconds;

static void send_to(int peer, int count) {
  MPI_Send(out, count, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
}

static void receive_from(int peer, int count) {
  MPI_Recv(in, count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The real clock, which smpicc would replace. */
#undef clock_gettime
static double real_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void round_trip(int count) {
  if (rank == 1)
    receive_from(0, count);
  for (double end = seconds > 0 ? real_now() + seconds : 0; end > 0 && real_now() < end;)
    continue;
  send_to(1 - rank, count);
  if (rank == 0)
    receive_from(1, count);
}

static double time_absent(void) {
  MPI_Request request = MPI_REQUEST_NULL;
  double start = MPI_Wtime();
  if (rank == 0) {
    send_to(1, bytes);
  } else {
    MPI_Irecv(in, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    usleep((useconds_t)(1e6 * seconds));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  return MPI_Wtime() - start;
}

static double time_late(void) {
  if (rank == 0) {
    int has_come = 0;
    usleep((useconds_t)(1e6 * seconds));
    MPI_Iprobe(1, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
  }
  double start = MPI_Wtime();
  MPI_Allreduce(out, in, bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime() - start;
}

static double time_mouse(void) {
  if (rank >= 2) {
    (rank == 2 ? send_to : receive_from)(5 - rank, bytes);
    return 0;
  }
  usleep(1000);
  double start = MPI_Wtime();
  round_trip(1);
  return MPI_Wtime() - start;
}

static double time_steps(const char *what, int steps) {
  int is_trip = !strcmp(what, "pingpong") || !strcmp(what, "fresh");
  double start = 0;
  for (int step = -1; step < steps; step++) {
    if (step == 0)
      start = MPI_Wtime();
    if (what[0] == 'f')
      memset(out, step, (size_t)bytes);
    if (is_trip)
      round_trip(bytes);
    else if (what[0] == 'e')
      MPI_Sendrecv(out, bytes, MPI_BYTE, 1 - rank, 0, in, bytes, MPI_BYTE, 1 - rank, 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else if (what[0] == 'b')
      MPI_Bcast(out, bytes, MPI_BYTE, 1, MPI_COMM_WORLD);
    else
      (rank == 0 ? receive_from : send_to)(1 - rank, bytes);
  }
  return (MPI_Wtime() - start) / steps / (1 + is_trip);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  bytes = (int)strtod(argv[2], NULL);
  seconds = argc > 3 ? strtod(argv[3], NULL) : 0;
  out = calloc(1, (size_t)bytes + 1);
  in = calloc(1, (size_t)bytes + 1);
  double time_s = 0;
  if (!strcmp(argv[1], "absent"))
    time_s = time_absent();
  else if (!strcmp(argv[1], "late"))
    time_s = time_late();
  else if (!strcmp(argv[1], "mouse"))
    time_s = time_mouse();
  else
    time_s = time_steps(argv[1], bytes > 1e5 ? 20 : 2000);
  if (rank == 0)
    printf("%.9e\n", time_s);
  free(out);
  free(in);
  MPI_Finalize();
  return 0;
}
