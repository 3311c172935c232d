#include "core/messages.h"

#include "core/clock.h"
#include "core/simulated.h"

#include <sched.h>

static const double IDLE_POLL_S = 1e-3;

static bool waits_yield;

void sz_set_yielding(bool yielding) { waits_yield = yielding && !SZ_SIMULATED; }

bool sz_is_yielding(void) { return waits_yield; }

void sz_relax(void) {
  if (waits_yield)
    sched_yield();
}

static bool is_complete(MPI_Request *request) {
  int complete = 0;
  MPI_Test(request, &complete, MPI_STATUS_IGNORE);
  return complete;
}

void sz_wait(MPI_Request *request) {
  if (!waits_yield) {
    MPI_Wait(request, MPI_STATUS_IGNORE);
    return;
  }
  while (!is_complete(request))
    sched_yield();
}

void sz_send(const void *data, int bytes, int peer, enum sz_tag tag) {
  if (!waits_yield) {
    MPI_Send(data, bytes, MPI_BYTE, peer, (int)tag, MPI_COMM_WORLD);
    return;
  }
  MPI_Request request;
  MPI_Isend(data, bytes, MPI_BYTE, peer, (int)tag, MPI_COMM_WORLD, &request);
  sz_wait(&request);
}

void sz_receive(void *data, int bytes, int peer, enum sz_tag tag) {
  if (!waits_yield) {
    MPI_Recv(data, bytes, MPI_BYTE, peer, (int)tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return;
  }
  MPI_Request request;
  MPI_Irecv(data, bytes, MPI_BYTE, peer, (int)tag, MPI_COMM_WORLD, &request);
  sz_wait(&request);
}

void sz_receive_idly(void *data, int bytes, int peer, enum sz_tag tag) {
  MPI_Request request;
  MPI_Irecv(data, bytes, MPI_BYTE, peer, (int)tag, MPI_COMM_WORLD, &request);
  while (!SZ_SIMULATED && !is_complete(&request))
    sz_sleep(IDLE_POLL_S);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void sz_signal(int peer) {
  char nothing = 0;
  sz_send(&nothing, 0, peer, SZ_TAG_SIGNAL);
}

void sz_await_signal(int peer) {
  char nothing = 0;
  sz_receive(&nothing, 0, peer, SZ_TAG_SIGNAL);
}
