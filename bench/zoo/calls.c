#include "zoo/calls.h"

#include "core/clock.h"
#include "core/messages.h"

enum { CALLS_PER_LOOP = 16 };

enum call { WTIME, IPROBE, TEST, PINGPONG, CALL_COUNT };

static const char *const CALL_NAMES[CALL_COUNT] = {"wtime", "iprobe", "test", "pingpong"};

static void repeat(const struct sz_pair *pair, enum call call, MPI_Request *pending) {
  int flag = 0;
  for (int i = 0; i < CALLS_PER_LOOP; i++) {
    if (call == WTIME) {
      MPI_Wtime();
    } else if (call == IPROBE) {
      MPI_Iprobe(pair->peer, SZ_TAG_UNSENT, sz_comm, &flag, MPI_STATUS_IGNORE);
    } else if (call == TEST) {
      MPI_Test(pending, &flag, MPI_STATUS_IGNORE);
    } else {
      sz_send(pair->outgoing, 1, pair->peer, SZ_TAG_PAYLOAD);
      sz_receive(pair->incoming, 1, pair->peer, SZ_TAG_PAYLOAD);
    }
  }
}

static void follow(const struct sz_pair *pair) {
  for (int i = 0; i < 2 * CALLS_PER_LOOP; i++) {
    sz_receive(pair->incoming, 1, pair->peer, SZ_TAG_PAYLOAD);
    sz_send(pair->outgoing, 1, pair->peer, SZ_TAG_PAYLOAD);
  }
}

static void time_loop(const struct sz_pair *pair, enum call call, MPI_Request *pending,
                      struct sz_table *table) {
  repeat(pair, call, pending); /* warms up */
  double start = sz_now();
  repeat(pair, call, pending);
  double duration = sz_now() - start;
  fprintf(table->file, "%s,%d,%.6f,%.6e\n", CALL_NAMES[call], CALLS_PER_LOOP, start, duration);
}

void sz_calls_measure(const struct sz_pair *pair, struct sz_table *table) {
  if (!pair->leads) {
    follow(pair);
    sz_await_signal(pair->peer);
    sz_signal(pair->peer);
    return;
  }
  time_loop(pair, PINGPONG, NULL, table);
  char nothing = 0;
  MPI_Request pending;
  MPI_Irecv(&nothing, 0, MPI_BYTE, pair->peer, SZ_TAG_SIGNAL, sz_comm, &pending);
  for (enum call call = WTIME; call < PINGPONG; call++)
    time_loop(pair, call, &pending, table);
  sz_signal(pair->peer);
  sz_wait(&pending);
}
