/* collective_times CASE BYTES SECONDS: prints the times of a case on one line, each the slowest
 * rank's. For SimGrid only, where all ranks have one clock. */
#include <mpi.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if MPI_VERSION < 4
#include "../../runtime/mpi/smpi-zoo-mpi.h"
#endif

#define WORLD MPI_COMM_WORLD

enum { MOST_RANKS = 16 };

static int rank, size, bytes;
static double seconds, from_s;
static char *out, *in;

static void rest(double time_s) {
  struct timespec time = {(time_t)time_s, (long)(1e9 * (time_s - (int)time_s))};
  if (time_s > 0)
    nanosleep(&time, NULL);
}

static void start_together(void) {
  MPI_Barrier(WORLD);
  double now_s = MPI_Wtime();
  rest((int)now_s + 1 - now_s);
  from_s = MPI_Wtime();
}

static void report(bool counts) {
  double taken_s = counts ? MPI_Wtime() - from_s : 0;
  rest(0.3);
  MPI_Allreduce(MPI_IN_PLACE, &taken_s, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  if (rank == 0)
    printf("%.9e ", taken_s);
}

/* The wait comes after `seconds` outside MPI, which do not count. */
static void wait_and_report(MPI_Request *request) {
  rest(seconds);
  from_s += seconds;
  MPI_Wait(request, MPI_STATUS_IGNORE);
  report(true);
}

/* Blocking, non-blocking and persistent. */
#define FORMS(Name, name, ...)                                                                     \
  static void name(void) {                                                                         \
    MPI_Request request;                                                                           \
    start_together();                                                                              \
    MPI_##Name(__VA_ARGS__);                                                                       \
    report(true);                                                                                  \
    start_together();                                                                              \
    MPI_I##name(__VA_ARGS__, &request);                                                            \
    wait_and_report(&request);                                                                     \
    MPI_##Name##_init(__VA_ARGS__, MPI_INFO_NULL, &request);                                       \
    start_together();                                                                              \
    MPI_Start(&request);                                                                           \
    wait_and_report(&request);                                                                     \
    MPI_Request_free(&request);                                                                    \
  }

static MPI_Comm ring;

FORMS(Allreduce, allreduce, out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, WORLD)
FORMS(Bcast, bcast, out, bytes, MPI_BYTE, 0, WORLD)
FORMS(Alltoall, alltoall, out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD)
FORMS(Neighbor_alltoall, neighbor_alltoall, out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, ring)

/* The neighbourhood's exchange, written out. */
static void halo(void) {
  MPI_Request requests[4];
  int peers[2];
  MPI_Cart_shift(ring, 0, 1, &peers[0], &peers[1]);
  start_together();
  for (int i = 0; i < 2; i++)
    MPI_Irecv(in + (size_t)(i * bytes), bytes, MPI_BYTE, peers[i], 0, ring, &requests[i]);
  for (int i = 0; i < 2; i++)
    MPI_Isend(out, bytes, MPI_BYTE, peers[i], 0, ring, &requests[2 + i]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  report(true);
}

/* The last rank has nothing to give, and is late; then nothing to get, from a late root. */
static void empty_block(void) {
  int counts[MOST_RANKS], places[MOST_RANKS];
  for (int i = 0; i < size; i++)
    counts[i] = i + 1 < size ? bytes : 0, places[i] = i * bytes;
  start_together();
  rest(rank + 1 == size ? seconds : 0);
  MPI_Gatherv(out, counts[rank], MPI_BYTE, in, counts, places, MPI_BYTE, 0, WORLD);
  report(rank + 1 < size);
  start_together();
  rest(rank == 0 ? seconds : 0);
  MPI_Scatterv(out, counts, places, MPI_BYTE, in, counts[rank], MPI_BYTE, 0, WORLD);
  report(rank + 1 == size);
}

/* The first rank sends tiny blocks. It enters first; then the second one does. */
static void uneven_order(void) {
  int sent[MOST_RANKS], received[MOST_RANKS], places[MOST_RANKS];
  for (int i = 0; i < size; i++)
    sent[i] = rank ? bytes : 8, received[i] = i ? bytes : 8, places[i] = i * bytes;
  for (int first = 0; first < 2; first++) {
    start_together();
    rest(rank == first ? 0 : seconds);
    MPI_Alltoallv(out, sent, places, MPI_BYTE, in, received, places, MPI_BYTE, WORLD);
    report(true);
  }
}

/* Every sixteenth double, on two ranks: as a broadcast, and as a message. */
static void strided(void) {
  MPI_Datatype type;
  MPI_Type_vector(bytes / 8, 1, 16, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  start_together();
  MPI_Bcast(out, 1, type, 0, WORLD);
  report(true);
  start_together();
  if (rank == 0)
    MPI_Send(out, 1, type, 1, 0, WORLD);
  else
    MPI_Recv(out, 1, type, 0, 0, WORLD, MPI_STATUS_IGNORE);
  report(true);
  MPI_Type_free(&type);
}

static void work(void *in_part, void *inout_part, int *count, MPI_Datatype *type) {
  (void)in_part, (void)inout_part, (void)count, (void)type;
  MPI_Wtime();
  for (clock_t from = clock(); (double)(clock() - from) < seconds * CLOCKS_PER_SEC;)
    continue;
}

/* Called directly, and by a reduction. */
static void own_operator(void) {
  MPI_Op op;
  MPI_Op_create(work, true, &op);
  int own = 0, result = 0;
  start_together();
  work(NULL, NULL, NULL, NULL);
  report(true);
  start_together();
  MPI_Allreduce(&own, &result, 1, MPI_INT, op, WORLD);
  report(true);
  MPI_Op_free(&op);
}

#define CASE(name)                                                                                 \
  { #name, name }

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {CASE(allreduce),         CASE(bcast),        CASE(alltoall),
               CASE(neighbor_alltoall), CASE(halo),         CASE(strided),
               CASE(empty_block),       CASE(uneven_order), CASE(own_operator)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  bytes = (int)strtod(argv[2], NULL);
  seconds = strtod(argv[3], NULL);
  out = calloc(MOST_RANKS, (size_t)bytes);
  in = calloc(MOST_RANKS, (size_t)bytes);
  MPI_Cart_create(WORLD, 1, &size, (int[]){true}, false, &ring);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (strcmp(argv[1], cases[i].name) == 0)
      cases[i].run();
  if (rank == 0)
    putchar('\n');
  MPI_Comm_free(&ring);
  free(out);
  free(in);
  MPI_Finalize();
  return 0;
}
