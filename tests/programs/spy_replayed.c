/* Programs that a replay can get wrong. The argument picks one. Most move 10 MB from each rank that
 * sends, in ten rounds, so that their time on a slow network is known. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if MPI_VERSION < 4
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#define MPI_Alltoallv_init MPIX_Alltoallv_init
#endif

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define EACH_ROUND for (int round = 0; round < ROUNDS; round++)

enum { BYTES = 1000000, ROUNDS = 10, PAUSE_US = 200000 };

static char out[16 * BYTES], in[16 * BYTES];
static int rank, other;
static MPI_Request request;
static MPI_Comm comm;

static void await(void) { MPI_Wait(&request, IGNORE); }

static void start_each_round(void) {
  EACH_ROUND MPI_Start(&request), await();
  MPI_Request_free(&request);
}

static void allreduce(void) {
  EACH_ROUND MPI_Allreduce(out, in, BYTES / 4, MPI_INT, MPI_MAX, WORLD);
}

static void persistent_allreduce(void) {
  MPI_Allreduce_init(out, in, BYTES / 4, MPI_INT, MPI_MAX, WORLD, MPI_INFO_NULL, &request);
  start_each_round();
}

static void persistent_alltoallv(void) {
  int counts[2] = {BYTES, BYTES}, places[2] = {0, BYTES};
  MPI_Alltoallv_init(out, counts, places, MPI_BYTE, in, counts, places, MPI_BYTE, WORLD,
                     MPI_INFO_NULL, &request);
  start_each_round();
}

static void ineighbor(void) {
  MPI_Dist_graph_create_adjacent(WORLD, 1, &other, MPI_UNWEIGHTED, 1, &other, MPI_UNWEIGHTED,
                                 MPI_INFO_NULL, 0, &comm);
  EACH_ROUND MPI_Ineighbor_alltoall(out, BYTES, MPI_BYTE, in, BYTES, MPI_BYTE, comm, &request),
      await();
}

/* The other rank is the neighbour on both sides of one axis, and the second axis has none. */
static void make_ring(void) { MPI_Cart_create(WORLD, 2, (int[]){2, 1}, (int[]){1, 0}, 0, &comm); }

static void neighbor_twice(void) {
  make_ring();
  EACH_ROUND MPI_Neighbor_allgather(out, BYTES / 2, MPI_BYTE, in, BYTES / 2, MPI_BYTE, comm);
}

static void join_groups(void) { MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, other, 0, &comm); }

static void inter_ibcast(void) {
  join_groups();
  EACH_ROUND MPI_Ibcast(out, BYTES, MPI_BYTE, rank ? 0 : MPI_ROOT, comm, &request), await();
}

static void inter_allgather(void) {
  join_groups();
  EACH_ROUND MPI_Allgather(out, BYTES, MPI_BYTE, in, BYTES, MPI_BYTE, comm);
}

/* On three ranks: one group of rank 1, and one of the others. Only the gather is large. */
static void inter_all(void) {
  MPI_Comm side, twin, merged;
  int is_alone = rank == 1, counts[2] = {8, 8}, places[2] = {0, 8};
  int root = is_alone ? 1 : rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
  MPI_Comm_split(WORLD, is_alone, rank, &side);
  MPI_Intercomm_create(side, 0, WORLD, !is_alone, 0, &comm);
  MPI_Comm_idup(comm, &twin, &request), await();
  MPI_Barrier(twin);
  MPI_Ireduce(out, in, 8, MPI_INT, MPI_SUM, root, twin, &request), await();
  MPI_Scatterv(out, counts, places, MPI_BYTE, in, 8, MPI_BYTE, root, comm);
  MPI_Gatherv(out, 8, MPI_BYTE, in, counts, places, MPI_BYTE, is_alone ? MPI_ROOT : 0, comm);
  MPI_Allreduce(out, in, 8, MPI_INT, MPI_SUM, comm);
  MPI_Reduce_scatter_block(out, in, is_alone ? 8 : 4, MPI_INT, MPI_SUM, comm);
  MPI_Alltoallv(out, counts, places, MPI_BYTE, in, counts, places, MPI_BYTE, comm);
  EACH_ROUND MPI_Gather(out, BYTES / 2, MPI_BYTE, in, BYTES / 2, MPI_BYTE, is_alone ? MPI_ROOT : 0,
                        comm);
  MPI_Intercomm_merge(comm, is_alone, &merged);
  MPI_Comm_free(&twin);
  MPI_Barrier(merged);
}

static void freed_receive(void) {
  for (int round = 0; round < ROUNDS; round++)
    if (rank) {
      MPI_Irecv(in + (size_t)round * BYTES, BYTES, MPI_BYTE, round % 2 ? 0 : MPI_ANY_SOURCE,
                round % 3 ? round : MPI_ANY_TAG, WORLD, &request);
      MPI_Request_free(&request);
    } else
      MPI_Send(out, BYTES, MPI_BYTE, 1, round, WORLD);
  MPI_Barrier(WORLD);
}

/* Rank 0 starts to duplicate before it sends, and rank 1 only once it has received. */
static void idup(void) {
  if (rank)
    MPI_Recv(in, 1, MPI_BYTE, 0, 0, WORLD, IGNORE);
  MPI_Comm_idup(WORLD, &comm, &request);
  if (!rank)
    MPI_Send(out, 1, MPI_BYTE, 1, 0, WORLD);
  await();
  EACH_ROUND MPI_Bcast(out, BYTES, MPI_BYTE, 1, comm);
}

/* The second message is received before the first, which a probe has matched. */
static void mprobe_order(void) {
  MPI_Message first;
  for (int round = 0; round < ROUNDS; round++)
    if (rank) {
      MPI_Mprobe(0, 0, WORLD, &first, IGNORE);
      MPI_Recv(in, 4, MPI_BYTE, 0, 0, WORLD, IGNORE);
      MPI_Mrecv(in, BYTES, MPI_BYTE, &first, IGNORE);
    } else {
      MPI_Isend(out, BYTES, MPI_BYTE, 1, 0, WORLD, &request);
      MPI_Send(out, 4, MPI_BYTE, 1, 0, WORLD), await();
    }
}

static void send_late(void) { usleep(PAUSE_US), MPI_Send(out, 1, MPI_BYTE, 1, 0, WORLD); }

static void probe_then_work(void) {
  if (rank)
    MPI_Probe(0, 0, WORLD, IGNORE), usleep(PAUSE_US),
        MPI_Recv(in, 1, MPI_BYTE, 0, 0, WORLD, IGNORE);
  else
    send_late();
}

/* The message is slow only in the replay, where the work must come after it. */
static void get_status(void) {
  int is_done = 0;
  if (rank) {
    MPI_Irecv(in, ROUNDS * BYTES, MPI_BYTE, 0, 0, WORLD, &request);
    while (!is_done)
      MPI_Request_get_status(request, &is_done, IGNORE);
    usleep(PAUSE_US), await();
  } else {
    MPI_Send(out, ROUNDS * BYTES, MPI_BYTE, 1, 0, WORLD);
  }
}

static void detach(void) {
  void *buffer = in;
  int bytes = sizeof in;
  if (rank) {
    MPI_Recv(in, ROUNDS * BYTES, MPI_BYTE, 0, 0, WORLD, IGNORE);
    return;
  }
  MPI_Buffer_attach(buffer, bytes);
  MPI_Bsend(out, ROUNDS * BYTES, MPI_BYTE, 1, 0, WORLD);
  MPI_Buffer_detach(&buffer, &bytes);
  usleep(PAUSE_US);
}

/* Only rank 0 gets a communicator, but both wait for each other. */
static void split_then_work(void) {
  if (!rank)
    usleep(PAUSE_US);
  MPI_Comm_split(WORLD, rank ? MPI_UNDEFINED : 0, 0, &comm);
  if (rank)
    usleep(PAUSE_US);
}

static void contiguous(void) {
  EACH_ROUND MPI_Sendrecv(out, BYTES, MPI_BYTE, other, 0, in, BYTES, MPI_BYTE, other, 0, WORLD,
                          IGNORE);
}

static void strided(void) {
  MPI_Datatype type;
  MPI_Type_contiguous(2, MPI_DOUBLE, &type), MPI_Type_commit(&type); /* its handle is used again */
  MPI_Sendrecv(out, 1, type, other, 0, in, 1, type, other, 0, WORLD, IGNORE);
  MPI_Type_free(&type);
  MPI_Type_vector(BYTES / 8, 1, 16, MPI_DOUBLE, &type), MPI_Type_commit(&type);
  EACH_ROUND MPI_Sendrecv(out, 1, type, other, 0, in, 1, type, other, 0, WORLD, IGNORE);
  MPI_Type_free(&type);
}

static MPI_Win open_window(void) {
  MPI_Win window;
  void *base;
  MPI_Win_allocate(BYTES, 1, MPI_INFO_NULL, WORLD, &base, &window);
  return window;
}

static void fence(void) {
  MPI_Win window = open_window();
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  EACH_ROUND {
    MPI_Put(out, BYTES, MPI_BYTE, other, 0, BYTES, MPI_BYTE, window);
    MPI_Put(out, BYTES, MPI_BYTE, MPI_PROC_NULL, 0, BYTES, MPI_BYTE, window);
    MPI_Win_fence(0, window);
  }
  MPI_Win_free(&window);
}

static void post_start(void) {
  MPI_Win window = open_window();
  MPI_Group world, partner;
  MPI_Comm_group(WORLD, &world), MPI_Group_incl(world, 1, &other, &partner);
  for (int round = 0; round < ROUNDS; round++)
    if (rank) {
      MPI_Win_post(partner, 0, window);
      for (int is_done = 0; !is_done;)
        MPI_Win_test(window, &is_done);
    } else {
      MPI_Win_start(partner, 0, window);
      MPI_Get(in, BYTES, MPI_BYTE, 1, 0, BYTES, MPI_BYTE, window);
      MPI_Win_complete(window);
    }
  MPI_Win_free(&window);
}

static void locks(void) {
  MPI_Win window = open_window();
  for (int round = 0; round < ROUNDS; round++)
    if (rank) {
      MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
      MPI_Raccumulate(out, BYTES / 4, MPI_INT, 0, 0, BYTES / 4, MPI_INT, MPI_SUM, window, &request);
      await(), MPI_Win_flush(0, window);
      MPI_Win_unlock(0, window);
      MPI_Win_lock_all(0, window);
      MPI_Fetch_and_op(out, in, MPI_LONG, 0, 0, MPI_NO_OP, window);
      MPI_Compare_and_swap(out, out + 8, in + 8, MPI_INT, 0, 8, window);
      MPI_Get_accumulate(out, 2, MPI_INT, in + 16, 2, MPI_INT, 0, 16, 2, MPI_INT, MPI_SUM, window);
      MPI_Win_flush_local_all(window);
      MPI_Win_unlock_all(window);
    }
  MPI_Win_free(&window);
}

static void shared_window(void) {
  MPI_Win window;
  void *base;
  MPI_Win_allocate_shared(64, 1, MPI_INFO_NULL, WORLD, &base, &window);
  MPI_Win_free(&window);
}

/* Rank 0 spends its time in MPI_File_open, where it waits for the other. */
static void file(void) {
  MPI_File opened;
  if (rank)
    usleep(PAUSE_US);
  MPI_File_open(WORLD, getenv("SCRATCH_FILE"), MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                &opened);
  MPI_File_iwrite_at(opened, rank * 8L, out, 8, MPI_BYTE, &request), await();
  MPI_File_close(&opened);
}

#if MPI_VERSION >= 4
static void isendrecv_both(void) {
  EACH_ROUND MPI_Isendrecv(out, BYTES, MPI_BYTE, other, 0, in, BYTES, MPI_BYTE,
                           round % 2 ? other : MPI_ANY_SOURCE, 0, WORLD, &request),
      await();
}

static void isendrecv_one(void) {
  for (int round = 0; round < ROUNDS; round++)
    if (rank)
      MPI_Sendrecv(out, BYTES, MPI_BYTE, 0, 0, in, BYTES, MPI_BYTE, 0, 0, WORLD, IGNORE);
    else
      MPI_Isendrecv_replace_c(in, BYTES, MPI_BYTE, 1, 0, 1, 0, WORLD, &request), await();
}

static void large_counts(void) {
  MPI_Count counts[4] = {BYTES / 4, BYTES / 4};
  MPI_Aint places[4] = {0, BYTES / 4};
  make_ring();
  EACH_ROUND {
    MPI_Neighbor_alltoallv_c(out, counts, places, MPI_BYTE, in, counts, places, MPI_BYTE, comm);
    MPI_Neighbor_alltoall_c(out, BYTES / 4, MPI_BYTE, in, BYTES / 4, MPI_BYTE, comm);
  }
}

/* Two of one tag, which become ready in the reverse order. */
static void partitioned(void) {
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++)
    if (rank)
      MPI_Precv_init(in + (size_t)i * BYTES, 4, i ? 1 : BYTES / 4, MPI_BYTE, 0, 0, WORLD,
                     MPI_INFO_NULL, &requests[i]);
    else
      MPI_Psend_init(out, 4, i ? 1 : BYTES / 4, MPI_BYTE, 1, 0, WORLD, MPI_INFO_NULL, &requests[i]);
  EACH_ROUND {
    MPI_Startall(2, requests);
    for (int has_arrived = !rank; !has_arrived;)
      MPI_Parrived(requests[0], 0, &has_arrived);
    if (!rank)
      MPI_Pready_range(0, 3, requests[1]), MPI_Pready(3, requests[0]),
          MPI_Pready_list(3, (int[]){0, 1, 2}, requests[0]);
    MPI_Waitall(2, requests, (MPI_Status[2]){0});
  }
  MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);
}

static void in_session(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  EACH_ROUND MPI_Bcast(out, BYTES, MPI_BYTE, 0, comm);
  MPI_Comm_free(&comm), MPI_Group_free(&group);
  MPI_Session_finalize(&session);
}
#endif

#define CASE(name)                                                                                 \
  { #name, name }

static const struct {
  const char *name;
  void (*run)(void);
} CASES[] = {
    CASE(persistent_allreduce),
    CASE(persistent_alltoallv),
    CASE(ineighbor),
    CASE(neighbor_twice),
    CASE(inter_ibcast),
    CASE(inter_allgather),
    CASE(inter_all),
    CASE(freed_receive),
    CASE(idup),
    CASE(mprobe_order),
    CASE(probe_then_work),
    CASE(get_status),
    CASE(split_then_work),
    CASE(strided),
    CASE(contiguous),
    CASE(allreduce),
    CASE(detach),
    CASE(fence),
    CASE(post_start),
    CASE(locks),
    CASE(shared_window),
    CASE(file),
#if MPI_VERSION >= 4
    CASE(isendrecv_both),
    CASE(isendrecv_one),
    CASE(large_counts),
    CASE(partitioned),
    CASE(in_session),
#endif
};

int main(int argc, char **argv) {
#if MPI_VERSION >= 4
  if (strcmp(argv[1], "sessions_only") == 0) {
    in_session();
    return 0;
  }
#endif
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  other = 1 - rank;
  size_t i = 0;
  while (strcmp(CASES[i].name, argv[1]) != 0)
    i++;
  CASES[i].run();
  MPI_Finalize();
}
