#include "costs/probes.h"

#include "core/clock.h"
#include "core/messages.h"
#include "zoo/rehearsal.h"
#include "zoo/token_bucket.h"

#include <string.h>

enum { TRAIN_LENGTH = 8, POLLS = 16, LARGEST_REPEATED_BYTES = 1 << 16 };

static double one_way_s(const struct sz_probing *probing, double bytes) {
  return sz_pilot_one_way_s(&probing->pilot, bytes);
}

/* Warm caches on a fast network, and a full bucket on a slow one. */
static void prepare(const struct sz_probing *probing, int bytes, int messages) {
  sz_bucket_prepare(&probing->pair, &probing->pilot, (double)bytes * messages);
  sz_rehearse(&probing->pair, &probing->pilot, bytes);
  sz_pair_meet(&probing->pair);
}

static void send_payload(const struct sz_pair *pair, int bytes) {
  sz_send(pair->outgoing, bytes, pair->peer, SZ_TAG_PAYLOAD);
}

static void receive_payload(const struct sz_pair *pair, int bytes) {
  sz_receive(pair->incoming, bytes, pair->peer, SZ_TAG_PAYLOAD);
}

static void start_side(const struct sz_pair *pair, bool sends, int bytes, MPI_Request *request) {
  if (sends)
    MPI_Isend(pair->outgoing, bytes, MPI_BYTE, pair->peer, SZ_TAG_PAYLOAD, sz_comm, request);
  else
    MPI_Irecv(pair->incoming, bytes, MPI_BYTE, pair->peer, SZ_TAG_PAYLOAD, sz_comm, request);
}

/* The first exchange brings the ranks into step, and is not timed. */
double sz_probe_exchange(const struct sz_probing *probing, int bytes) {
  int count = bytes > LARGEST_REPEATED_BYTES ? 2 : TRAIN_LENGTH;
  prepare(probing, bytes, 1 + count);
  double start = 0;
  for (int exchange = -1; exchange < count; exchange++) {
    if (exchange == 0)
      start = sz_now();
    MPI_Request requests[2];
    start_side(&probing->pair, false, bytes, &requests[0]);
    start_side(&probing->pair, true, bytes, &requests[1]);
    sz_wait(&requests[0]);
    sz_wait(&requests[1]);
  }
  return (sz_now() - start) / count;
}

double sz_probe_next_send(const struct sz_probing *probing, int bytes) {
  const struct sz_pair *pair = &probing->pair;
  prepare(probing, bytes, TRAIN_LENGTH);
  double start = 0;
  for (int message = 0; message < TRAIN_LENGTH; message++) {
    if (message == 1)
      start = sz_now();
    (pair->leads ? send_payload : receive_payload)(pair, bytes);
  }
  return (sz_now() - start) / (TRAIN_LENGTH - 1);
}

double sz_probe_next_recv(const struct sz_probing *probing, int bytes) {
  const struct sz_pair *pair = &probing->pair;
  prepare(probing, bytes, TRAIN_LENGTH);
  if (pair->leads) {
    sz_signal(pair->peer);
    sz_pause(sz_pilot_arrival_s(&probing->pilot, bytes) +
             2 * TRAIN_LENGTH * one_way_s(probing, bytes));
  } else {
    sz_await_signal(pair->peer);
  }
  double start = sz_now();
  for (int message = 0; message < TRAIN_LENGTH; message++)
    (pair->leads ? receive_payload : send_payload)(pair, bytes);
  return (sz_now() - start) / TRAIN_LENGTH;
}

static double time_round_trip(const struct sz_pair *pair, int bytes) {
  struct sz_sample sample = {.operation = SZ_PINGPONG, .size_bytes = bytes};
  sz_sample_take(pair, &sample);
  return sample.duration_s / 2;
}

double sz_probe_clean(const struct sz_probing *probing, int bytes) {
  prepare(probing, bytes, 1);
  return time_round_trip(&probing->pair, bytes);
}

double sz_probe_fresh(const struct sz_probing *probing, int bytes) {
  const struct sz_pair *pair = &probing->pair;
  prepare(probing, bytes, 1);
  memset(pair->outgoing, pair->outgoing[0] + 1, (size_t)bytes);
  double duration_s = time_round_trip(pair, bytes);
  memset(pair->outgoing, pair->outgoing[0] - 1, (size_t)bytes); /* others reduce these as numbers */
  return duration_s;
}

/* The leader starts a little late, so that its peer has left MPI by then. */
static double time_beside_absent(const struct sz_probing *probing, bool leader_sends, int bytes) {
  const struct sz_pair *pair = &probing->pair;
  prepare(probing, bytes, 1);
  if (!pair->leads) {
    MPI_Request request;
    sz_signal(pair->peer);
    start_side(pair, !leader_sends, bytes, &request);
    sz_pause(probing->away_s);
    sz_wait(&request);
    return 0;
  }
  sz_await_signal(pair->peer);
  sz_pause(2 * one_way_s(probing, 1));
  double start = sz_now();
  (leader_sends ? send_payload : receive_payload)(pair, bytes);
  return sz_now() - start;
}

double sz_probe_sender_away(const struct sz_probing *probing, int bytes) {
  return time_beside_absent(probing, false, bytes);
}

double sz_probe_receiver_away(const struct sz_probing *probing, int bytes) {
  return time_beside_absent(probing, true, bytes);
}

static double time_polled(const struct sz_probing *probing, bool leader_sends, int bytes) {
  const struct sz_pair *pair = &probing->pair;
  prepare(probing, bytes, 1);
  if (!pair->leads) {
    (leader_sends ? receive_payload : send_payload)(pair, bytes);
    return 0;
  }
  MPI_Request request;
  double start = sz_now();
  start_side(pair, leader_sends, bytes, &request);
  double inside_s = sz_now() - start;
  for (int is_done = 0; !is_done;) {
    sz_pause(one_way_s(probing, bytes) / POLLS);
    start = sz_now();
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    inside_s += sz_now() - start;
  }
  return inside_s; // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): MPI_Test has completed it
}

double sz_probe_polled_send(const struct sz_probing *probing, int bytes) {
  return time_polled(probing, true, bytes);
}

double sz_probe_polled_recv(const struct sz_probing *probing, int bytes) {
  return time_polled(probing, false, bytes);
}

static double time_answered(const struct sz_pair *pair, int bytes) {
  double start = sz_now();
  (pair->leads ? send_payload : receive_payload)(pair, bytes);
  (pair->leads ? receive_payload : send_payload)(pair, 1);
  return sz_now() - start;
}

/* The rest also covers the two messages of `drained`, which follows. Else those would meet whatever
 * the earlier tests left in the bucket, and a replay has other tests before them. */
double sz_probe_rested(const struct sz_probing *probing, int bytes) {
  sz_bucket_refill(&probing->pair, &probing->pilot, 3.0 * bytes);
  sz_pair_meet(&probing->pair);
  return time_answered(&probing->pair, bytes);
}

double sz_probe_drained(const struct sz_probing *probing, int bytes) {
  sz_pair_meet(&probing->pair);
  time_answered(&probing->pair, bytes);
  return time_answered(&probing->pair, bytes);
}
