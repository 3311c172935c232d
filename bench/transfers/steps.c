#include "transfers/steps.h"

#include "core/clock.h"
#include "core/messages.h"

/* A send that lasts this part of the receiver's absence has waited for it. */
static const double BLOCKED_PART = 0.25;

static int other_rank(const struct sz_step *step) { return step->pair.leads ? 1 : 0; }

static int doubles(const struct sz_step *step) { return step->bytes / (int)sizeof(double); }

static void put(const struct sz_step *step, int count) {
  for (MPI_Aint i = 0; i < count; i++)
    MPI_Put(step->pair.outgoing + i * step->bytes, step->bytes, MPI_BYTE, other_rank(step),
            i * step->bytes, step->bytes, MPI_BYTE, step->window);
}

static void flush(const struct sz_step *step) { MPI_Win_flush(other_rank(step), step->window); }

void sz_step_put_duplex(struct sz_step *step) {
  put(step, 1);
  flush(step);
}

void sz_step_train_duplex(struct sz_step *step) {
  put(step, SZ_PUTS_IN_TRAIN);
  flush(step);
}

void sz_step_put(struct sz_step *step) {
  if (step->pair.leads)
    sz_step_put_duplex(step);
}

void sz_step_train(struct sz_step *step) {
  if (step->pair.leads)
    sz_step_train_duplex(step);
}

void sz_step_get(struct sz_step *step) {
  if (!step->pair.leads)
    return;
  MPI_Get(step->pair.incoming, step->bytes, MPI_BYTE, 1, 0, step->bytes, MPI_BYTE, step->window);
  flush(step);
}

void sz_step_accumulate(struct sz_step *step) {
  if (!step->pair.leads)
    return;
  MPI_Accumulate(step->pair.outgoing, doubles(step), MPI_DOUBLE, 1, 0, doubles(step), MPI_DOUBLE,
                 MPI_SUM, step->window);
  flush(step);
}

void sz_step_atomic(struct sz_step *step) {
  if (!step->pair.leads)
    return;
  MPI_Fetch_and_op(&(long){0}, step->pair.incoming, MPI_LONG, 1, 0, MPI_SUM, step->window);
  flush(step);
}

void sz_step_put_away(struct sz_step *step) {
  if (!step->pair.leads) {
    sz_signal(step->pair.peer);
    sz_pause(step->away_s);
    return;
  }
  double start = sz_now();
  sz_await_signal(step->pair.peer);
  sz_pause(step->away_s / 10); /* so that the target has left MPI */
  step->untimed_s += sz_now() - start;
  sz_step_put(step);
}

void sz_step_lock(struct sz_step *step) {
  if (!step->pair.leads)
    return;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, step->window);
  put(step, 1);
  MPI_Win_unlock(1, step->window);
}

void sz_step_fence(struct sz_step *step) { MPI_Win_fence(0, step->window); }

void sz_step_put_fence(struct sz_step *step) {
  put(step, 1);
  sz_step_fence(step);
}

void sz_step_pscw(struct sz_step *step) {
  MPI_Win_post(step->other, 0, step->window);
  MPI_Win_start(step->other, 0, step->window);
  MPI_Win_complete(step->window);
  MPI_Win_wait(step->window);
}

void sz_step_allreduce(struct sz_step *step) {
  MPI_Allreduce(step->pair.outgoing, step->pair.incoming, doubles(step), MPI_DOUBLE, MPI_SUM,
                step->comm);
}

static MPI_Request start_allreduce(const struct sz_step *step) {
  MPI_Request request;
  MPI_Iallreduce(step->pair.outgoing, step->pair.incoming, doubles(step), MPI_DOUBLE, MPI_SUM,
                 step->comm, &request);
  return request;
}

void sz_step_iallreduce(struct sz_step *step) {
  MPI_Wait(&(MPI_Request){start_allreduce(step)}, MPI_STATUS_IGNORE);
}

void sz_step_iallreduce_away(struct sz_step *step) {
  double start = sz_now();
  MPI_Request request = start_allreduce(step);
  sz_pause(step->away_s);
  step->untimed_s += sz_now() - start;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void sz_step_alltoall(struct sz_step *step) {
  MPI_Alltoall(step->pair.outgoing, step->bytes, MPI_BYTE, step->pair.incoming, step->bytes,
               MPI_BYTE, step->comm);
}

void sz_step_ialltoall(struct sz_step *step) {
  MPI_Request request;
  MPI_Ialltoall(step->pair.outgoing, step->bytes, MPI_BYTE, step->pair.incoming, step->bytes,
                MPI_BYTE, step->comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void sz_step_isend_exchange(struct sz_step *step) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(step->pair.incoming, step->bytes, MPI_BYTE, other_rank(step), 0, step->comm, requests);
  MPI_Isend(step->pair.outgoing, step->bytes, MPI_BYTE, other_rank(step), 0, step->comm,
            requests + 1);
  MPI_Waitall(2, requests, statuses);
}

void sz_step_neighbours(struct sz_step *step) {
  MPI_Neighbor_allgather(step->pair.outgoing, step->bytes, MPI_BYTE, step->pair.incoming,
                         step->bytes, MPI_BYTE, step->line);
}

void sz_step_round_trip(struct sz_step *step) {
  if (step->pair.leads)
    MPI_Send(step->pair.outgoing, 1, step->type, 1, 0, step->comm);
  MPI_Recv(step->pair.incoming, 1, step->type, other_rank(step), 0, step->comm, MPI_STATUS_IGNORE);
  if (!step->pair.leads)
    MPI_Send(step->pair.outgoing, 1, step->type, 0, 0, step->comm);
}

void sz_step_exchange(struct sz_step *step) {
  MPI_Sendrecv(step->pair.outgoing, 1, step->type, other_rank(step), 0, step->pair.incoming, 1,
               step->type, other_rank(step), 0, step->comm, MPI_STATUS_IGNORE);
}

void sz_step_bsend(struct sz_step *step) {
  const struct sz_pair *pair = &step->pair;
  if (!pair->leads) {
    sz_await_signal(pair->peer);
    sz_receive(pair->incoming, step->bytes, pair->peer, SZ_TAG_PAYLOAD);
    sz_signal(pair->peer);
    return;
  }
  MPI_Bsend(pair->outgoing, step->bytes, MPI_BYTE, pair->peer, SZ_TAG_PAYLOAD, sz_comm);
  double start = sz_now();
  sz_signal(pair->peer);
  sz_await_signal(pair->peer);
  step->untimed_s += sz_now() - start;
}

/* An empty message ends the flood. */
int sz_flood(const struct sz_step *step, int most) {
  const struct sz_pair *pair = &step->pair;
  if (!pair->leads) {
    sz_signal(pair->peer);
    sz_pause(step->away_s);
    while (sz_receive_any_size(pair->incoming, step->bytes, pair->peer, SZ_TAG_PAYLOAD) > 0)
      continue;
    return 0;
  }
  sz_await_signal(pair->peer);
  sz_pause(step->away_s / 20);
  int sent = 0;
  for (; sent < most; sent++) {
    double start = sz_now();
    sz_send(pair->outgoing, step->bytes, pair->peer, SZ_TAG_PAYLOAD);
    if (sz_now() - start > BLOCKED_PART * step->away_s)
      break;
  }
  sz_send(pair->outgoing, 0, pair->peer, SZ_TAG_PAYLOAD);
  return sent;
}
