/* collective_cases CASE...: checks the values of collectives that overlap, persist, follow a
 * topology or use odd types, on 2 to 16 ranks. Prints "CASE right", or what was wrong. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if MPI_VERSION < 4
#include "../../runtime/mpi/smpi-zoo-mpi.h"
#endif

#define WORLD MPI_COMM_WORLD
#define CHECK(condition) check(condition, #condition, __LINE__)

enum { MOST_RANKS = 16, LARGE = 20000 };

static int rank, size, wrongs;

static void check(bool holds, const char *condition, int line) {
  if (!holds && wrongs++ == 0)
    printf("WRONG on rank %d, line %d: %s\n", rank, line, condition);
}

static int sum_of_ranks(void) { return size * (size - 1) / 2; }

/* As PETSc finds out who sends to whom. */
static void sparse_exchange(void) {
  for (int round = 0; round < 5; round++) {
    MPI_Request send, barrier = MPI_REQUEST_NULL;
    int received = 0, is_sent = false, is_over = false, value = 0;
    if (rank == round % size)
      for (double from_s = MPI_Wtime(); MPI_Wtime() < from_s + 1e-4;)
        MPI_Iprobe(rank, 99, WORLD, &value, MPI_STATUS_IGNORE);
    MPI_Issend(&rank, 1, MPI_INT, (rank + round + 1) % size, round, WORLD, &send);
    while (!is_over) {
      int has_come = false;
      MPI_Iprobe(MPI_ANY_SOURCE, round, WORLD, &has_come, MPI_STATUS_IGNORE);
      if (has_come)
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, round, WORLD, MPI_STATUS_IGNORE);
      received += has_come;
      if (is_sent) {
        MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
      } else {
        MPI_Test(&send, &is_sent, MPI_STATUS_IGNORE);
        if (is_sent)
          MPI_Ibarrier(WORLD, &barrier);
      }
    }
    CHECK(received == 1);
  }
}

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  for (int i = 0; i < *count * bytes / (int)sizeof(int); i++)
    ((int *)inout)[i] += ((int *)in)[i];
}

/* Their handles are freed meanwhile, and the first rank waits for one inside another call. */
static void overlapping(void) {
  static int sums[LARGE], told[LARGE];
  int pair[2] = {rank, 1}, all[MOST_RANKS], most = rank;
  for (int i = 0; i < LARGE; i++)
    sums[i] = rank + i, told[i] = rank == 1 ? i : 0;
  MPI_Comm copy;
  MPI_Datatype two;
  MPI_Op op;
  MPI_Request requests[4];
  MPI_Comm_dup(WORLD, &copy);
  MPI_Type_contiguous(2, MPI_INT, &two);
  MPI_Type_commit(&two);
  MPI_Op_create(add, true, &op);
  MPI_Iallreduce(MPI_IN_PLACE, sums, LARGE, MPI_INT, MPI_SUM, WORLD, &requests[0]);
  MPI_Ibcast(told, LARGE, MPI_INT, 1, WORLD, &requests[1]);
  MPI_Iallreduce(MPI_IN_PLACE, pair, 1, two, op, copy, &requests[2]);
  MPI_Iallgather(&rank, 1, MPI_INT, all, 1, MPI_INT, copy, &requests[3]);
  MPI_Type_free(&two);
  MPI_Op_free(&op);
  MPI_Comm_free(&copy);
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, WORLD);
  if (rank == 0)
    MPI_Comm_dup(WORLD, &copy);
  for (int i = 0; i < 4; i++)
    MPI_Wait(&requests[(i + rank) % 4], MPI_STATUS_IGNORE);
  if (rank != 0)
    MPI_Comm_dup(WORLD, &copy);
  MPI_Comm_free(&copy);
  CHECK(sums[LARGE - 1] == sum_of_ranks() + size * (LARGE - 1) && told[LARGE - 1] == LARGE - 1);
  CHECK(pair[0] == sum_of_ranks() && pair[1] == size && all[size - 1] == size - 1);
  CHECK(most == size - 1);
}

static void persistent(void) {
  int own = 0, sum = 0, out[MOST_RANKS], in[MOST_RANKS];
  MPI_Request requests[3];
  MPI_Allreduce_init(&own, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Alltoall_init(out, 1, MPI_INT, in, 1, MPI_INT, WORLD, MPI_INFO_NULL, &requests[1]);
  MPI_Barrier_init(WORLD, MPI_INFO_NULL, &requests[2]);
  for (int round = 0; round < 4; round++) {
    own = rank * round;
    for (int peer = 0; peer < size; peer++)
      out[peer] = 1000 * round + 20 * rank + peer;
    for (int i = 0; i < 3; i++)
      MPI_Start(&requests[(i + rank) % 3]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    CHECK(sum == round * sum_of_ranks());
    for (int peer = 0; peer < size; peer++)
      CHECK(in[peer] == 1000 * round + 20 * peer + rank);
  }
  for (int i = 0; i < 3; i++)
    MPI_Request_free(&requests[i]);
}

/* One dimension wraps, so that on two ranks both neighbours are the same one. */
static void grid(void) {
  int sides[2] = {0}, wraps[2] = {true, false}, ranks[4], out[4], in[4], kind = 0;
  MPI_Comm comm;
  MPI_Dims_create(size, 2, sides);
  MPI_Cart_create(WORLD, 2, sides, wraps, false, &comm);
  MPI_Topo_test(comm, &kind);
  CHECK(kind == MPI_CART);
  MPI_Topo_test(WORLD, &kind);
  CHECK(kind == MPI_UNDEFINED);
  MPI_Cart_shift(comm, 0, 1, &ranks[0], &ranks[1]);
  MPI_Cart_shift(comm, 1, 1, &ranks[2], &ranks[3]);
  for (int i = 0; i < 4; i++)
    out[i] = 10 * rank + i, in[i] = -1;
  MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, comm);
  for (int i = 0; i < 4; i++)
    CHECK(in[i] == (ranks[i] == MPI_PROC_NULL ? -1 : 10 * ranks[i] + (i ^ 1)));
  MPI_Request request;
  int counts[4] = {1, 1, 1, 1}, places[4] = {3, 2, 1, 0};
  MPI_Ineighbor_allgatherv(&rank, 1, MPI_INT, in, counts, places, MPI_INT, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 4; i++)
    CHECK(ranks[i] == MPI_PROC_NULL || in[3 - i] == ranks[i]);
  MPI_Comm_free(&comm);
}

/* Each rank sends to all the higher ones, and the first rank alone says so. */
static void distributed_graph(void) {
  int sources[MOST_RANKS], degrees[MOST_RANKS], ends[MOST_RANKS * MOST_RANKS], edges = 0;
  for (int from = 0; from < size; from++) {
    sources[from] = from, degrees[from] = size - 1 - from;
    for (int to = from + 1; to < size; to++)
      ends[edges++] = to;
  }
  MPI_Comm made, comm;
  MPI_Dist_graph_create(WORLD, rank ? 0 : size, sources, degrees, ends, ends, MPI_INFO_NULL, false,
                        &made);
  MPI_Comm_dup(made, &comm);
  MPI_Comm_free(&made);
  int incoming = 0, outgoing = 0, is_weighted = false, weights[2][MOST_RANKS];
  MPI_Dist_graph_neighbors_count(comm, &incoming, &outgoing, &is_weighted);
  CHECK(incoming == rank && outgoing == size - 1 - rank && is_weighted);
  MPI_Dist_graph_neighbors(comm, incoming, sources, weights[0], outgoing, ends, weights[1]);
  int out[MOST_RANKS], in[MOST_RANKS] = {0}, counts[MOST_RANKS];
  MPI_Aint out_at[MOST_RANKS], in_at[MOST_RANKS];
  MPI_Datatype types[MOST_RANKS];
  for (int i = 0; i < size; i++) {
    counts[i] = 1, types[i] = MPI_INT;
    MPI_Get_address(&out[i], &out_at[i]);
    MPI_Get_address(&in[i], &in_at[i]);
  }
  MPI_Request request;
  MPI_Neighbor_alltoallw_init(MPI_BOTTOM, counts, out_at, types, MPI_BOTTOM, counts, in_at, types,
                              comm, MPI_INFO_NULL, &request);
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < outgoing; i++)
      out[i] = 1000 * round + 20 * rank + weights[1][i];
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < incoming; i++)
      CHECK(in[i] == 1000 * round + 20 * sources[i] + rank && weights[0][i] == rank);
  }
  MPI_Request_free(&request);
  MPI_Comm_free(&comm);
}

/* A star that leaves out the last rank. */
static void graph(void) {
  int nodes = size - 1, index[MOST_RANKS], edges[2 * MOST_RANKS] = {0}, in[MOST_RANKS], count = 0;
  for (int node = 0; node < nodes; node++)
    index[node] = nodes - 1 + node, edges[node] = node + 1 < nodes ? node + 1 : 0;
  MPI_Comm comm;
  MPI_Graph_create(WORLD, nodes, index, edges, false, &comm);
  CHECK((comm == MPI_COMM_NULL) == (rank == nodes));
  if (comm == MPI_COMM_NULL)
    return;
  MPI_Graph_neighbors_count(comm, rank, &count);
  MPI_Graph_neighbors(comm, rank, count, edges);
  CHECK(count == (rank ? 1 : nodes - 1));
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, in, 1, MPI_INT, comm);
  for (int i = 0; i < count; i++)
    CHECK(in[i] == edges[i] && in[i] == (rank ? 0 : i + 1));
  MPI_Comm_free(&comm);
}

static void absolute_addresses(void) {
  int area[256] = {0}, *slots = area + 128, own = 7 + rank, one = 1;
  MPI_Aint address;
  MPI_Datatype at;
  MPI_Get_address(slots, &address);
  MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &at);
  MPI_Type_commit(&at);
  MPI_Allgather(&own, 1, MPI_INT, MPI_BOTTOM, 1, at, WORLD);
  for (int i = -128; i < 128; i++)
    CHECK(slots[i] == (i >= 0 && i < size ? 7 + i : 0));
  MPI_Type_free(&at);
}

enum { SIDE = 64 };

static void add_columns(void *in, void *inout, int *count, MPI_Datatype *type) {
  (void)type;
  for (int i = 0; i < SIDE * SIDE; i++)
    if (i % SIDE < *count)
      ((int *)inout)[i] += ((int *)in)[i];
}

/* The data of this type lie far beyond its extent. */
static void columns(void) {
  static int out[SIDE * SIDE], in[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++)
    out[i] = rank;
  MPI_Datatype strided, column;
  MPI_Op op;
  MPI_Type_vector(SIDE, 1, SIDE, MPI_INT, &strided);
  MPI_Type_create_resized(strided, 0, sizeof(int), &column);
  MPI_Type_commit(&column);
  MPI_Op_create(add_columns, true, &op);
  MPI_Allreduce(out, in, 2, column, op, WORLD);
  for (int i = 0; i < SIDE * SIDE; i++)
    CHECK(in[i] == (i % SIDE < 2 ? sum_of_ranks() : 0));
  MPI_Op_free(&op);
}

static void add_slowly(void *in, void *inout, int *count, MPI_Datatype *type) {
  MPI_Wtime();
  add(in, inout, count, type);
  MPI_Wtime();
}

static void clock_in_operator(void) {
  MPI_Op op;
  MPI_Op_create(add_slowly, true, &op);
  for (int round = 0; round < 20; round++) {
    int own = 1 << rank, sum = 0;
    MPI_Allreduce(&own, &sum, 1, MPI_INT, op, WORLD);
    CHECK(sum == (1 << size) - 1);
  }
  MPI_Op_free(&op);
}

#define CASE(name)                                                                                 \
  { #name, name }

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {CASE(sparse_exchange),   CASE(overlapping), CASE(persistent),         CASE(grid),
               CASE(distributed_graph), CASE(graph),       CASE(absolute_addresses), CASE(columns),
               CASE(clock_in_operator)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  for (int word = 1; word < argc; word++) {
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
      if (strcmp(argv[word], cases[i].name) != 0)
        continue;
      wrongs = 0;
      cases[i].run();
      MPI_Allreduce(MPI_IN_PLACE, &wrongs, 1, MPI_INT, MPI_SUM, WORLD);
      if (rank == 0 && wrongs == 0)
        printf("%s right\n", cases[i].name);
    }
  }
  MPI_Finalize();
  return 0;
}
