#include "core/messages.h"

#include "common/simulated.h"
#include "core/clock.h"

#include <sched.h>

static const double IDLE_POLL_S = 1e-3;

MPI_Comm sz_comm;

static bool is_complete(MPI_Request *request, MPI_Status *status) {
  int complete = 0;
  MPI_Test(request, &complete, status);
  return complete;
}

static void wait_with_status(MPI_Request *request, MPI_Status *status) {
  if (!sz_waits_yield) {
    MPI_Wait(request, status);
    return;
  }
  while (!is_complete(request, status))
    sched_yield();
}

void sz_wait(MPI_Request *request) { wait_with_status(request, MPI_STATUS_IGNORE); }

void sz_send(const void *data, int bytes, int peer, enum sz_tag tag) {
  if (!sz_waits_yield) {
    MPI_Send(data, bytes, MPI_BYTE, peer, (int)tag, sz_comm);
    return;
  }
  MPI_Request request;
  MPI_Isend(data, bytes, MPI_BYTE, peer, (int)tag, sz_comm, &request);
  sz_wait(&request);
}

void sz_receive(void *data, int bytes, int peer, enum sz_tag tag) {
  if (!sz_waits_yield) {
    MPI_Recv(data, bytes, MPI_BYTE, peer, (int)tag, sz_comm, MPI_STATUS_IGNORE);
    return;
  }
  MPI_Request request;
  MPI_Irecv(data, bytes, MPI_BYTE, peer, (int)tag, sz_comm, &request);
  sz_wait(&request);
}

int sz_receive_any_size(void *data, int most_bytes, int peer, enum sz_tag tag) {
  MPI_Request request;
  MPI_Status status;
  MPI_Irecv(data, most_bytes, MPI_BYTE, peer, (int)tag, sz_comm, &request);
  wait_with_status(&request, &status);
  int bytes = 0;
  MPI_Get_count(&status, MPI_BYTE, &bytes);
  return bytes;
}

void sz_receive_idly(void *data, int bytes, int peer, enum sz_tag tag) {
  MPI_Request request;
  MPI_Irecv(data, bytes, MPI_BYTE, peer, (int)tag, sz_comm, &request);
  while (!SZ_SIMULATED && !is_complete(&request, MPI_STATUS_IGNORE))
    sz_sleep(IDLE_POLL_S);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void sz_round_trip(const void *outgoing, void *incoming, int bytes, int peer, bool leads,
                   enum sz_tag tag) {
  if (leads)
    sz_send(outgoing, bytes, peer, tag);
  sz_receive(incoming, bytes, peer, tag);
  if (!leads)
    sz_send(outgoing, bytes, peer, tag);
}

void sz_announce(void *data, int bytes, enum sz_tag tag) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(sz_comm, &rank);
  MPI_Comm_size(sz_comm, &size);
  if (rank != 0)
    sz_receive_idly(data, bytes, 0, tag);
  for (int other = 1; rank == 0 && other < size; other++)
    sz_send(data, bytes, other, tag);
}

void sz_signal(int peer) {
  char nothing = 0;
  sz_send(&nothing, 0, peer, SZ_TAG_SIGNAL);
}

void sz_await_signal(int peer) {
  char nothing = 0;
  sz_receive(&nothing, 0, peer, SZ_TAG_SIGNAL);
}
