/* Sends by every kind of point-to-point call and makes every collective, on 3 ranks or more.
 * Prints "source,destination,messages,bytes" from a tally of its own.
 * Arguments: "threads" adds concurrent threads, "window" adds calls that the spy only times. */
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 16, ROOM = 1 << 20, BURST = 300, THREADS = 3 };
#define WORLD MPI_COMM_WORLD

static int rank, size, next, previous;
static atomic_long messages[MOST_RANKS], bytes[MOST_RANKS];
static char out[ROOM], in[ROOM];

static void tally(int destination, long count) {
  messages[destination]++;
  bytes[destination] += count;
}

/* The ranks may be more than the cores. */
static void await(MPI_Request *request) {
  for (int done = 0; !done; sched_yield())
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
}

static void blocking(void) {
  int (*const sends[])(const void *, int, MPI_Datatype, int, int,
                       MPI_Comm) = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
  for (int i = 0; i < 4; i++) {
    MPI_Request request;
    MPI_Irecv(in, ROOM, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    MPI_Barrier(WORLD);
    sends[i](out, 1000 * i + rank, MPI_BYTE, next, i, WORLD);
    tally(next, 1000 * i + rank);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(WORLD); /* or MPI_ANY_TAG could match what follows */
  MPI_Send(out, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  MPI_Recv(in, 5, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(in, 9000, MPI_DOUBLE, previous, 1, next, 1, WORLD, MPI_STATUS_IGNORE);
  tally(previous, 72000);
  MPI_Sendrecv(out, 3, MPI_INT, rank, 1, in, 9, MPI_INT, rank, 1, WORLD, MPI_STATUS_IGNORE);
  tally(rank, 12);
}

static void finish_burst(int way, MPI_Request *requests) {
  static int places[2 * BURST];
  static MPI_Status statuses[2 * BURST];
  for (int left = 2 * BURST, done = 0, flag = 0; left > 0; left -= done, sched_yield()) {
    if (way == 0)
      done = MPI_Waitall(left, requests, MPI_STATUSES_IGNORE) + left;
    else if (way == 1)
      done = MPI_Waitany(2 * BURST, requests, places, statuses) + 1;
    else if (way == 2)
      MPI_Waitsome(2 * BURST, requests, &done, places, MPI_STATUSES_IGNORE);
    else if (way == 3)
      MPI_Testsome(2 * BURST, requests, &done, places, statuses);
    else if (way == 4)
      MPI_Testany(2 * BURST, requests, places, &done, MPI_STATUS_IGNORE);
    else if (MPI_Testall(left, requests, &flag, statuses) == MPI_SUCCESS)
      done = flag * left;
  }
}

static void nonblocking(void) {
  static MPI_Request requests[2 * BURST];
  for (int way = 0; way < 6; way++) {
    for (int i = 0; i < BURST; i++) {
      MPI_Irecv(in + 400L * i, 400, MPI_CHAR, i % 2 ? previous : MPI_ANY_SOURCE, way, WORLD,
                &requests[i]);
      (i % 50 ? MPI_Isend : MPI_Issend)(out, i, MPI_CHAR, next, way, WORLD, &requests[BURST + i]);
      tally(next, i);
    }
    finish_burst(way, requests);
  }
  MPI_Irecv(in, 1, MPI_INT, next, 99, WORLD, requests);
  MPI_Cancel(requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void persistent_with_derived_type(void) {
  MPI_Datatype column;
  MPI_Request requests[2];
  MPI_Type_vector(10, 3, 7, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  MPI_Recv_init(in, 5, column, MPI_ANY_SOURCE, 20, WORLD, &requests[0]);
  MPI_Send_init(out, 2, column, previous, 20, WORLD, &requests[1]);
  MPI_Type_free(&column);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* inactive: nothing has moved */
  for (int i = 0; i < 5; i++) {
    MPI_Startall(2, requests);
    tally(previous, 2L * 10 * 3 * 8);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void probes(void) {
  MPI_Request request;
  MPI_Message message;
  MPI_Status status;
  for (int i = 0; i < 3; i++) {
    MPI_Isend(out, 77, MPI_SHORT, next, 30 + i, WORLD, &request);
    MPI_Request_free(&request);
    tally(next, 154);
  }
  MPI_Probe(MPI_ANY_SOURCE, 30, WORLD, &status);
  MPI_Recv(in, 77, MPI_SHORT, status.MPI_SOURCE, 30, WORLD, &status);
  assert(status.MPI_SOURCE == previous && status.MPI_TAG == 30);
  MPI_Mprobe(previous, 31, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 99, MPI_SHORT, &message, MPI_STATUS_IGNORE);
  for (int found = 0; !found; sched_yield())
    MPI_Improbe(previous, 32, WORLD, &found, &message, &status);
  MPI_Imrecv(in, 99, MPI_SHORT, &message, &request);
  await(&request);
}

static void collectives(MPI_Comm comm) {
  int own, count, counts[MOST_RANKS], places[MOST_RANKS], mine[MOST_RANKS] = {0};
  MPI_Datatype types[MOST_RANKS];
  MPI_Comm_rank(comm, &own);
  MPI_Comm_size(comm, &count);
  for (int i = 0; i < count; i++)
    counts[i] = 10 * (i + 1), places[i] = 1000 * i, mine[i] = 10 * (own + 1), types[i] = MPI_INT;
  MPI_Request request;
  MPI_Bcast(in, 25, MPI_INT, 1, comm);
  MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, 1, comm);
  MPI_Iallreduce(MPI_IN_PLACE, in, 4, MPI_DOUBLE, MPI_MAX, comm, &request);
  await(&request);
  MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, comm);
  MPI_Gather(own ? out : MPI_IN_PLACE, own ? 2 : 7, own ? MPI_INT : MPI_DATATYPE_NULL, in,
             own ? 7 : 2, own ? MPI_DATATYPE_NULL : MPI_INT, 0, comm);
  MPI_Scatter(out, 6, own ? MPI_DATATYPE_NULL : MPI_INT, in, 6, MPI_INT, 0, comm);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 5, MPI_INT, comm);
  MPI_Alltoall(out, 8, MPI_INT, in, 8, MPI_INT, comm);
  MPI_Gatherv(out, mine[0], MPI_INT, in, own ? NULL : counts, places, MPI_INT, 0, comm);
  MPI_Scatterv(out, own ? NULL : counts, places, MPI_INT, in, mine[0], MPI_INT, 0, comm);
  MPI_Allgatherv(out, mine[0], MPI_INT, in, counts, places, MPI_INT, comm);
  MPI_Alltoallv(out, counts, places, MPI_INT, in, mine, places, MPI_INT, comm);
  MPI_Alltoallw(out, counts, places, types, in, mine, places, types, comm);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, comm);
}

/* In the reversed communicator, the next rank is the world's previous one. */
static void sub_communicators(void) {
  MPI_Comm reversed, side, between;
  MPI_Request requests[2];
  MPI_Comm_split(WORLD, 0, -rank, &reversed);
  collectives(reversed);
  MPI_Irecv(in, 999, MPI_INT, MPI_ANY_SOURCE, 0, reversed, &requests[0]);
  MPI_Isend(out, 111, MPI_INT, (size - rank) % size, 0, reversed, &requests[1]);
  tally(previous, 444);
  MPI_Comm_free(&reversed);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  MPI_Comm_split(WORLD, rank > 0, rank, &side);
  MPI_Intercomm_create(side, 0, WORLD, rank ? 0 : 1, 40, &between);
  if (rank == 0) {
    MPI_Send(out, 13, MPI_BYTE, 1, 0, between);
    tally(2, 13);
  } else if (rank == 2) {
    MPI_Recv(in, 13, MPI_BYTE, MPI_ANY_SOURCE, 0, between, MPI_STATUS_IGNORE);
  }
  MPI_Comm_free(&between);
  MPI_Comm_free(&side);
}

static void *exchange_in_thread(void *number) {
  char room[64];
  for (int i = 0, tag = 50 + *(int *)number; i < 200; i++) {
    MPI_Request requests[2];
    MPI_Irecv(room, 64, MPI_BYTE, previous, tag, WORLD, &requests[0]);
    MPI_Isend(out, tag, MPI_BYTE, next, tag, WORLD, &requests[1]);
    tally(next, tag);
    await(&requests[0]);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  }
  return NULL;
}

static void threads(void) {
  pthread_t ids[THREADS];
  int numbers[THREADS] = {0, 1, 2};
  for (int i = 0; i < THREADS; i++)
    pthread_create(&ids[i], NULL, exchange_in_thread, &numbers[i]);
  for (int i = 0; i < THREADS; i++)
    pthread_join(ids[i], NULL);
}

static void window(void) {
  MPI_Win window;
  void *base;
  MPI_Win_allocate(64, 1, MPI_INFO_NULL, WORLD, &base, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 8, MPI_BYTE, next, 0, 8, MPI_BYTE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

int main(int argc, char **argv) {
  static char attached[ROOM];
  const char *extra = argc > 1 ? argv[1] : "";
  int level = strcmp(extra, "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, level, &level);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  MPI_Buffer_attach(attached, ROOM);
  blocking();
  nonblocking();
  persistent_with_derived_type();
  probes();
  sub_communicators();
  if (strcmp(extra, "threads") == 0)
    threads();
  if (strcmp(extra, "window") == 0)
    window();
  char lines[1024] = "";
  for (int peer = 0; peer < size; peer++)
    if (messages[peer])
      sprintf(lines + strlen(lines), "%d,%d,%ld,%ld\n", rank, peer, messages[peer], bytes[peer]);
  fputs(lines, stdout);
  MPI_Finalize();
}
