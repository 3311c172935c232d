/* Prints the nanoseconds that a call takes, for several kinds of call. Each rank talks to itself,
 * so the figure does not depend on where a partner runs. */
#include <mpi.h>
#include <stdio.h>

enum { REPEATS = 100000 };

static MPI_Comm comm;
static MPI_Win window;
static MPI_Datatype strided;
static MPI_Request persistent[2];
static char out[8], in[8];

static int blocking(void) {
  MPI_Request request;
  MPI_Irecv(in, 8, MPI_CHAR, 0, 1, comm, &request);
  MPI_Send(out, 8, MPI_CHAR, 0, 1, comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return 3;
}

static int nonblocking(void) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(in, 8, MPI_CHAR, MPI_ANY_SOURCE, 1, comm, &requests[0]);
  MPI_Isend(out, 8, MPI_CHAR, 0, 1, comm, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  return 3;
}

static int exchange(void) {
  MPI_Sendrecv(out, 8, MPI_CHAR, 0, 1, in, 8, MPI_CHAR, 0, 1, comm, MPI_STATUS_IGNORE);
  return 1;
}

static int collective(void) {
  MPI_Allreduce(out, in, 8, MPI_BYTE, MPI_BOR, comm);
  return 1;
}

static int restarted(void) {
  MPI_Status statuses[2];
  MPI_Startall(2, persistent);
  MPI_Waitall(2, persistent, statuses);
  return 2;
}

static int strided_exchange(void) {
  MPI_Sendrecv(out, 1, strided, 0, 1, in, 1, strided, 0, 1, comm, MPI_STATUS_IGNORE);
  return 1;
}

static int one_sided(void) {
  MPI_Put(out, 8, MPI_CHAR, 0, 0, 8, MPI_CHAR, window);
  MPI_Win_flush(0, window);
  return 2;
}

static int polling(void) {
  int flag;
  MPI_Iprobe(0, 2, comm, &flag, MPI_STATUS_IGNORE);
  return 1;
}

/* The mean, so that the rare call that makes room for the trace counts too. */
static void time_calls(const char *name, int (*call)(void)) {
  int calls = 0;
  double start = MPI_Wtime();
  for (int i = 0; i < REPEATS; i++)
    calls += call();
  printf("%s,%.1f\n", name, (MPI_Wtime() - start) * 1e9 / calls);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  time_calls("Irecv + Send + Wait", blocking);
  time_calls("Irecv + Isend + Waitall", nonblocking);
  time_calls("Sendrecv", exchange);
  time_calls("Allreduce", collective);
  time_calls("Iprobe", polling);
  MPI_Recv_init(in, 8, MPI_CHAR, 0, 1, comm, &persistent[0]);
  MPI_Send_init(out, 8, MPI_CHAR, 0, 1, comm, &persistent[1]);
  time_calls("Startall + Waitall", restarted);
  MPI_Type_vector(2, 2, 4, MPI_CHAR, &strided);
  MPI_Type_commit(&strided);
  time_calls("strided Sendrecv", strided_exchange);
  MPI_Type_free(&strided);
  void *base;
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, comm, &base, &window);
  MPI_Win_lock_all(0, window);
  time_calls("Put + Win_flush", one_sided);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
