#include "zoo/operations.h"

#include "core/clock.h"
#include "core/messages.h"

const char *const SZ_OPERATION_NAMES[SZ_OPERATION_COUNT] = {"pingpong", "send", "isend", "recv"};

void sz_pair_meet(const struct sz_pair *pair) {
  /* One byte: libraries treat an empty message apart, which would leave the usual path cold. */
  for (int i = 0; i < pair->warm_ups; i++)
    sz_round_trip(pair->outgoing, pair->incoming, 1, pair->peer, pair->leads, SZ_TAG_SIGNAL);
}

void sz_pair_share(const struct sz_pair *pair, void *data, int bytes) {
  if (pair->leads)
    sz_send(data, bytes, pair->peer, SZ_TAG_ORDER);
  else
    sz_receive(data, bytes, pair->peer, SZ_TAG_ORDER);
}

/* The warm-ups and the timed round trip are laps of one loop. Timed from code of its own, a small
 * message meets mispredicted branches, and looks 5% slower than in a bare loop. */
static void play_pingpong(const struct sz_pair *pair, struct sz_sample *sample) {
  double start = 0;
  double end = 0;
  for (int laps_left = pair->warm_ups; laps_left >= 0; laps_left--) {
    int bytes = 1 + (sample->size_bytes - 1) * (laps_left == 0);
    start = end;
    if (pair->leads)
      sz_send(pair->outgoing, bytes, pair->peer, SZ_TAG_PAYLOAD);
    sz_receive(pair->incoming, bytes, pair->peer, SZ_TAG_PAYLOAD);
    if (pair->leads)
      end = sz_now();
    else
      sz_send(pair->outgoing, bytes, pair->peer, SZ_TAG_PAYLOAD);
  }
  sample->start_s = start;
  sample->duration_s = end - start;
}

static void lead(const struct sz_pair *pair, struct sz_sample *sample) {
  int bytes = sample->size_bytes;
  double start = 0;
  double end = 0;
  MPI_Request request;
  switch (sample->operation) {
  case SZ_SEND:
    start = sz_now();
    sz_send(pair->outgoing, bytes, pair->peer, SZ_TAG_PAYLOAD);
    end = sz_now();
    break;
  case SZ_ISEND:
    start = sz_now();
    MPI_Isend(pair->outgoing, bytes, MPI_BYTE, pair->peer, SZ_TAG_PAYLOAD, sz_comm, &request);
    end = sz_now();
    sz_wait(&request);
    break;
  default:
    sz_signal(pair->peer); /* or the last warm-up's receive could already take the message in */
    sz_pause(sample->delay_s);
    start = sz_now();
    sz_receive(pair->incoming, bytes, pair->peer, SZ_TAG_PAYLOAD);
    end = sz_now();
  }
  sample->start_s = start;
  sample->duration_s = end - start;
}

static void follow(const struct sz_pair *pair, const struct sz_sample *sample) {
  if (sample->operation == SZ_RECV)
    sz_await_signal(pair->peer);
  else
    sz_receive(pair->incoming, sample->size_bytes, pair->peer, SZ_TAG_PAYLOAD);
  if (sample->operation == SZ_RECV)
    sz_send(pair->outgoing, sample->size_bytes, pair->peer, SZ_TAG_PAYLOAD);
}

void sz_sample_take(const struct sz_pair *pair, struct sz_sample *sample) {
  if (sample->operation == SZ_PINGPONG) {
    play_pingpong(pair, sample);
    return;
  }
  sz_now(); /* a large copy may have pushed the clock's code out of the caches */
  sz_pair_meet(pair);
  if (pair->leads)
    lead(pair, sample);
  else
    follow(pair, sample);
}
