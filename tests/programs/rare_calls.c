/* Rare uses of point-to-point calls and of communicators, on four ranks. Prints what is wrong.
 * With an argument, it tries a collective on an intercommunicator. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#define CHECK(condition)                                                                           \
  if (!(condition))                                                                                \
  printf("rank %d: not %s\n", rank, #condition)

enum { LARGE = 100000 };

static int rank, other;
static int out[LARGE], in[LARGE];

static void freed_receive(void) {
  static volatile int value;
  MPI_Request request;
  if (rank % 2) {
    MPI_Irecv((int *)&value, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  } else {
    MPI_Ssend(&(int){42}, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
    usleep(1000);
  }
  MPI_Comm copy; /* SimGrid serves this call, so the runtime never waits in it */
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  CHECK(value == rank % 2 * 42);
  MPI_Comm_free(&copy);
}

static void unfinished_lists(void) {
  MPI_Request requests[2];
  int flag = 1, index = -1;
  MPI_Ibarrier(MPI_COMM_WORLD, &requests[0]);
  usleep(rank == 0 ? 20000000 : 0);
  MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]);
  for (int i = 0; i < 20 && rank > 0; i++) {
    usleep(1000);
    MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
    CHECK(!flag && requests[0] != MPI_REQUEST_NULL);
  }
  MPI_Waitany(1, &requests[1], &index, MPI_STATUS_IGNORE); /* polling for 20 s would never end */
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

static void immediate_swap(void) {
  MPI_Status status = {.MPI_ERROR = 12345};
  MPI_Request request;
  double start = MPI_Wtime();
  if (rank % 2) {
    MPI_Isendrecv(out, LARGE, MPI_INT, other, 0, in, 1, MPI_INT, other, 0, MPI_COMM_WORLD,
                  &request);
    MPI_Wait(&request, &status);
    CHECK(MPI_Wtime() - start > 0.5);
  } else {
    MPI_Send(out, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
    sleep(1);
    MPI_Recv(in, LARGE, MPI_INT, other, 0, MPI_COMM_WORLD, &status);
  }
  CHECK(in[0] == other && status.MPI_SOURCE == other && status.MPI_ERROR == 12345);
  int value = rank;
  if (rank % 2) {
    MPI_Isendrecv_replace(&value, 1, MPI_INT, other, 0, other, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    MPI_Sendrecv_replace(&value, 1, MPI_INT, other, 0, other, 0, MPI_COMM_WORLD, &status);
  }
  CHECK(value == other);
}

static void matched_probes(void) {
  MPI_Request requests[3];
  MPI_Message first, second;
  MPI_Status status;
  int flag = 0, count = 0, small = -1;
  MPI_Isend(out, LARGE, MPI_INT, other, 1, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, 1, MPI_INT, other, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Mprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &first, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  while (!flag)
    MPI_Improbe(other, MPI_ANY_TAG, MPI_COMM_WORLD, &flag, &second, MPI_STATUS_IGNORE);
  MPI_Mrecv(&small, 1, MPI_INT, &second, &status);
  in[LARGE - 1] = -1;
  MPI_Imrecv(in, LARGE, MPI_INT, &first, &requests[2]);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  CHECK(count == LARGE && small == other && in[LARGE - 1] == other && status.MPI_TAG == 1);
  MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &first, &status);
  MPI_Mrecv(in, 1, MPI_INT, &first, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL);
}

/* Rank 0 starts its copies only after rank 1 has started its own. */
static void immediate_copies(void) {
  MPI_Comm copies[2];
  MPI_Request requests[2];
  if (rank == 0)
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < 2; i++)
    MPI_Comm_idup(MPI_COMM_WORLD, &copies[i], &requests[i]);
  if (rank == 1)
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < 2; i++)
    MPI_Send(&i, 1, MPI_INT, other, 0, copies[i]);
  for (int i = 1, got = -1; i >= 0; i--) {
    MPI_Recv(&got, 1, MPI_INT, other, 0, copies[i], MPI_STATUS_IGNORE);
    CHECK(got == i);
    MPI_Comm_free(&copies[i]);
  }
}

/* Between rank 0 and the three others. */
static void intercommunicator(int tries_collective) {
  MPI_Comm local, inter, merged;
  MPI_Status status;
  int is_inter = 0, remote_size = 0, got = -1;
  MPI_Comm_split(MPI_COMM_WORLD, rank > 0, rank, &local);
  MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, rank == 0, 7, &inter);
  MPI_Comm_test_inter(inter, &is_inter);
  MPI_Comm_remote_size(inter, &remote_size);
  CHECK(is_inter && remote_size == (rank ? 1 : 3));
  for (int peer = 0; peer < remote_size; peer++)
    MPI_Send(&rank, 1, MPI_INT, peer, 0, inter);
  for (int i = 0; i < remote_size; i++) {
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, inter, &status);
    CHECK(got == (rank ? 0 : status.MPI_SOURCE + 1));
  }
  if (tries_collective)
    MPI_Barrier(inter);
  MPI_Intercomm_merge(inter, rank == 0, &merged);
  MPI_Comm_rank(merged, &got);
  CHECK(got == (rank + 3) % 4);
  MPI_Allreduce(&rank, &got, 1, MPI_INT, MPI_SUM, merged);
  CHECK(got == 6);
  MPI_Comm_free(&merged);
  MPI_Comm_free(&inter);
  MPI_Comm_free(&local);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  other = rank ^ 1;
  out[0] = out[LARGE - 1] = rank;
  freed_receive();
  unfinished_lists();
  immediate_swap();
  matched_probes();
  immediate_copies();
  intercommunicator(argc > 1);
  if (rank == 0)
    puts("ended");
  MPI_Finalize();
  return 0;
}
