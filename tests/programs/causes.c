/* causes CAUSE STEPS SECONDS BYTES: a program with one planted reason for its time. It computes by
 * sleeping, so simulated times are exact. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank, ranks, bytes;
static double seconds;
static char *out, *in;

static void compute(double factor) {
  double time_s = factor * seconds;
  struct timespec length = {(time_t)time_s, (long)(1e9 * (time_s - (double)(time_t)time_s))};
  nanosleep(&length, NULL);
}

static void swap(int to, int from) {
  MPI_Sendrecv(out, bytes, MPI_BYTE, to, 0, in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

static void agree(void) {
  MPI_Allreduce(MPI_IN_PLACE, &(double){1}, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void compute_unevenly(void) { compute(rank == 1 ? 3 : 1); }

static void imbalance(void) {
  compute_unevenly();
  agree();
}

static void chain(void) {
  if (rank > 0)
    MPI_Recv(in, bytes, MPI_BYTE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  compute(1);
  if (rank < ranks - 1)
    MPI_Send(out, bytes, MPI_BYTE, rank + 1, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void pingpong(void) {
  compute(1);
  for (int turn = 0; turn < 2; turn++)
    if (rank % 2 == turn)
      MPI_Send(out, bytes, MPI_BYTE, rank ^ 1, 0, MPI_COMM_WORLD);
    else
      MPI_Recv(in, bytes, MPI_BYTE, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void ring(void) {
  compute(1);
  swap((rank + 1) % ranks, (rank + ranks - 1) % ranks);
}

static void across(void) {
  compute(1);
  swap((rank + ranks / 2) % ranks, (rank + ranks / 2) % ranks);
}

static void start_halo(MPI_Request *requests) {
  for (int side = 0; side < 2; side++) {
    int step = side ? 1 : ranks - 1;
    MPI_Irecv(in + (long)side * bytes, bytes, MPI_BYTE, (rank + ranks - step) % ranks, side,
              MPI_COMM_WORLD, &requests[side]);
    MPI_Isend(out, bytes, MPI_BYTE, (rank + step) % ranks, side, MPI_COMM_WORLD,
              &requests[2 + side]);
  }
}

static void overlap(void) {
  MPI_Request requests[4];
  start_halo(requests);
  compute(1);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

/* The ranks' computing differs by up to a fifth, and anew in each step. */
static void jitter(void) {
  static unsigned state;
  state = state * 1103515245 + 12345 + 7919 * (unsigned)rank;
  compute(1 + 0.2 * (state >> 16) / 65536);
  MPI_Request requests[4];
  start_halo(requests);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void solver(void) {
  jitter();
  agree();
}

/* The same imbalance, behind other ways to wait. */
static void polling(void) {
  MPI_Request request;
  compute_unevenly();
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int is_done = 0; !is_done;)
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

static void fence(void) {
  MPI_Win window;
  MPI_Win_create(in, bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  compute_unevenly();
  MPI_Put(out, bytes, MPI_BYTE, (rank + 1) % ranks, 0, bytes, MPI_BYTE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

static void gather(void) {
  compute_unevenly();
  if (rank > 0)
    MPI_Ssend(out, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  for (int peer = 1; peer < ranks && rank == 0; peer++) {
    MPI_Probe(peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(in, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Bcast(in, 1, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static void checkpoint(void) {
  char path[4096];
  snprintf(path, sizeof path, "%s/causes-%d.data", getenv("TMPDIR"), getpid());
  MPI_File file;
  compute(1);
  MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_write_at(file, (MPI_Offset)rank * bytes, out, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

static void alone(void) { compute(1); }

#define CAUSE(name)                                                                                \
  { #name, name }

static const struct {
  const char *name;
  void (*step)(void);
} CAUSES[] = {CAUSE(imbalance), CAUSE(chain),  CAUSE(pingpong),  CAUSE(ring),    CAUSE(across),
              CAUSE(overlap),   CAUSE(jitter), CAUSE(solver),    CAUSE(polling), CAUSE(fence),
              CAUSE(gather),    CAUSE(alone),  CAUSE(checkpoint)};

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc != 5)
    MPI_Abort(MPI_COMM_WORLD, 2);
  long steps = strtol(argv[2], NULL, 10);
  seconds = strtod(argv[3], NULL);
  bytes = (int)strtod(argv[4], NULL);
  out = calloc((size_t)bytes + 1, 1);
  in = calloc((size_t)bytes + 1, 2);
  for (size_t i = 0; i < sizeof CAUSES / sizeof *CAUSES; i++)
    for (long step = 0; step < steps && strcmp(CAUSES[i].name, argv[1]) == 0; step++)
      CAUSES[i].step();
  free(out);
  free(in);
  MPI_Finalize();
  return 0;
}
