#include "patterns/exchanges.h"

#include "core/clock.h"

enum { FORWARD = 1, BACKWARD, REQUEST_BYTES = 64, STREAMED_MESSAGES = 8 };

/* The halo's computing: about what it takes to pack the message. */
static const double PACKING_S = 1e-6;
static const double PACKING_S_PER_BYTE = 1e-10;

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

static void halo(const struct sz_team *team, int bytes) {
  MPI_Request requests[4];
  MPI_Irecv(team->incoming, bytes, MPI_BYTE, previous(team), FORWARD, team->comm, &requests[0]);
  MPI_Irecv(team->incoming + bytes, bytes, MPI_BYTE, next(team), BACKWARD, team->comm,
            &requests[1]);
  sz_pause(PACKING_S + PACKING_S_PER_BYTE * bytes);
  MPI_Isend(team->outgoing, bytes, MPI_BYTE, next(team), FORWARD, team->comm, &requests[2]);
  MPI_Isend(team->outgoing + bytes, bytes, MPI_BYTE, previous(team), BACKWARD, team->comm,
            &requests[3]);
  wait_all(requests, 4);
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
    {"exchange", SZ_TWO_RANKS, exchange},   {"request", SZ_TWO_RANKS, request},
    {"stream", SZ_TWO_RANKS, stream},       {"ring", SZ_BOTH_SIZES, ring},
    {"halo", SZ_BOTH_SIZES, halo},          {"broadcast", SZ_ALL_NODES, broadcast},
    {"allreduce", SZ_ALL_NODES, allreduce}, {"alltoall", SZ_ALL_NODES, alltoall},
};
