#include "patterns/exchanges.h"

#include "core/clock.h"
#include "core/windows.h"

enum { FORWARD = 1, BACKWARD, REQUEST_BYTES = 64, STREAMED_MESSAGES = 8 };

/* The halo's computing: about what it takes to pack the message. */
static const double PACKING_S = 1e-6;
static const double PACKING_S_PER_BYTE = 1e-10;

/* What the pipelined allreduce computes meanwhile. */
static const double OVERLAPPED_S = 5e-6;
static const double OVERLAPPED_S_PER_BYTE = 5e-10;

/* The strided halo sends two columns of a grid that is eight doubles wide. */
enum { COLUMN_BYTES = 2 * sizeof(double), ROW_BYTES = 8 * sizeof(double) };

static int next(const struct sz_team *team) { return (team->rank + 1) % team->size; }

static int previous(const struct sz_team *team) {
  return (team->rank + team->size - 1) % team->size;
}

static void send_next(const struct sz_team *team, int bytes) {
  MPI_Send(team->outgoing, bytes, MPI_BYTE, next(team), FORWARD, team->comm);
}

static void receive_previous(const struct sz_team *team, int bytes) {
  MPI_Recv(team->incoming, bytes, MPI_BYTE, previous(team), FORWARD, team->comm, MPI_STATUS_IGNORE);
}

static void wait_all(MPI_Request *requests, int count) {
  MPI_Status statuses[4];
  MPI_Waitall(count, requests, statuses);
}

static void exchange(const struct sz_team *team, int bytes) {
  MPI_Request requests[2];
  MPI_Irecv(team->incoming, bytes, MPI_BYTE, next(team), FORWARD, team->comm, &requests[0]);
  MPI_Isend(team->outgoing, bytes, MPI_BYTE, next(team), FORWARD, team->comm, &requests[1]);
  wait_all(requests, 2);
}

static void request(const struct sz_team *team, int bytes) {
  if (team->rank == 0)
    send_next(team, REQUEST_BYTES);
  receive_previous(team, team->rank == 0 ? bytes : REQUEST_BYTES);
  if (team->rank != 0)
    send_next(team, bytes);
}

static void stream(const struct sz_team *team, int bytes) {
  for (int i = 0; i < STREAMED_MESSAGES; i++)
    (team->rank == 0 ? send_next : receive_previous)(team, bytes);
  (team->rank == 0 ? receive_previous : send_next)(team, 1);
}

static void ring(const struct sz_team *team, int bytes) {
  MPI_Sendrecv(team->outgoing, bytes, MPI_BYTE, next(team), FORWARD, team->incoming, bytes,
               MPI_BYTE, previous(team), FORWARD, team->comm, MPI_STATUS_IGNORE);
}

/* The second message of each buffer starts `offset` bytes after the first. */
static void swap_borders(const struct sz_team *team, int count, MPI_Datatype type, int offset,
                         double packing_s) {
  MPI_Request requests[4];
  MPI_Irecv(team->incoming, count, type, previous(team), FORWARD, team->comm, &requests[0]);
  MPI_Irecv(team->incoming + offset, count, type, next(team), BACKWARD, team->comm, &requests[1]);
  sz_pause(packing_s);
  MPI_Isend(team->outgoing, count, type, next(team), FORWARD, team->comm, &requests[2]);
  MPI_Isend(team->outgoing + offset, count, type, previous(team), BACKWARD, team->comm,
            &requests[3]);
  wait_all(requests, 4);
}

static void halo(const struct sz_team *team, int bytes) {
  swap_borders(team, bytes, MPI_BYTE, bytes, PACKING_S + PACKING_S_PER_BYTE * bytes);
}

static void strided_halo(const struct sz_team *team, int bytes) {
  (void)bytes;
  swap_borders(team, 1, team->column, ROW_BYTES - COLUMN_BYTES, PACKING_S);
}

static bool open_window(struct sz_team *team, int largest_bytes) {
  team->window = sz_window_new(team->comm, 2 * (MPI_Aint)largest_bytes);
  if (team->window != MPI_WIN_NULL)
    MPI_Win_fence(0, team->window);
  return team->window != MPI_WIN_NULL;
}

static void one_sided_halo(const struct sz_team *team, int bytes) {
  sz_pause(PACKING_S + PACKING_S_PER_BYTE * bytes);
  MPI_Put(team->outgoing, bytes, MPI_BYTE, next(team), 0, bytes, MPI_BYTE, team->window);
  MPI_Put(team->outgoing + bytes, bytes, MPI_BYTE, previous(team), bytes, bytes, MPI_BYTE,
          team->window);
  MPI_Win_fence(0, team->window);
}

static bool open_grid(struct sz_team *team, int largest_bytes) {
  (void)largest_bytes;
  MPI_Cart_create(team->comm, 1, &team->size, &(int){true}, false, &team->grid);
  return true;
}

static void neighbours(const struct sz_team *team, int bytes) {
  MPI_Neighbor_alltoall(team->outgoing, bytes, MPI_BYTE, team->incoming, bytes, MPI_BYTE,
                        team->grid);
}

static void pipelined_allreduce(const struct sz_team *team, int bytes) {
  MPI_Request request;
  MPI_Iallreduce(team->outgoing, team->incoming, bytes / (int)sizeof(double), MPI_DOUBLE, MPI_SUM,
                 team->comm, &request);
  sz_pause(OVERLAPPED_S + OVERLAPPED_S_PER_BYTE * bytes);
  wait_all(&request, 1);
}

static void broadcast(const struct sz_team *team, int bytes) {
  MPI_Bcast(team->rank == 0 ? team->outgoing : team->incoming, bytes, MPI_BYTE, 0, team->comm);
}

static void allreduce(const struct sz_team *team, int bytes) {
  MPI_Allreduce(team->outgoing, team->incoming, bytes / (int)sizeof(double), MPI_DOUBLE, MPI_SUM,
                team->comm);
}

static void alltoall(const struct sz_team *team, int bytes) {
  MPI_Alltoall(team->outgoing, bytes, MPI_BYTE, team->incoming, bytes, MPI_BYTE, team->comm);
}

const struct sz_pattern SZ_PATTERN_TABLE[SZ_PATTERN_COUNT] = {
    {"exchange", exchange, .teams = SZ_TWO_RANKS},
    {"request", request, .teams = SZ_TWO_RANKS},
    {"stream", stream, .teams = SZ_TWO_RANKS},
    {"ring", ring, .teams = SZ_BOTH_SIZES},
    {"halo", halo, .teams = SZ_BOTH_SIZES},
    {"broadcast", broadcast, .teams = SZ_ALL_NODES},
    {"allreduce", allreduce, .teams = SZ_ALL_NODES},
    {"alltoall", alltoall, .teams = SZ_ALL_NODES},
    {"one_sided_halo", one_sided_halo, open_window, .teams = SZ_ALL_NODES, .has_fences = true,
     .tests_transfers = true},
    {"pipelined_allreduce", pipelined_allreduce, .teams = SZ_ALL_NODES, .tests_transfers = true},
    {"neighbours", neighbours, open_grid, .teams = SZ_ALL_NODES, .tests_transfers = true},
    {"strided_halo", strided_halo, .teams = SZ_ALL_NODES, .tests_transfers = true},
};

struct sz_team sz_team_new(MPI_Comm all, int size) {
  struct sz_team team = {
      .size = size, .window = MPI_WIN_NULL, .grid = MPI_COMM_NULL, .column = MPI_DATATYPE_NULL};
  MPI_Comm_rank(all, &team.rank);
  MPI_Comm_split(all, team.rank < size ? 0 : MPI_UNDEFINED, team.rank, &team.comm);
  return team;
}

void sz_team_set_size(struct sz_team *team, int bytes) {
  int width = bytes < COLUMN_BYTES ? bytes : COLUMN_BYTES;
  if (team->column != MPI_DATATYPE_NULL)
    MPI_Type_free(&team->column);
  MPI_Type_create_hvector(bytes / width, width / (int)sizeof(double), ROW_BYTES, MPI_DOUBLE,
                          &team->column);
  MPI_Type_commit(&team->column);
}

void sz_team_free(struct sz_team *team) {
  if (team->rank >= team->size)
    return;
  if (team->column != MPI_DATATYPE_NULL)
    MPI_Type_free(&team->column);
  if (team->window != MPI_WIN_NULL)
    MPI_Win_free(&team->window);
  if (team->grid != MPI_COMM_NULL)
    MPI_Comm_free(&team->grid);
  MPI_Comm_free(&team->comm);
}
