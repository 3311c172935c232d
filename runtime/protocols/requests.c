#include "protocols/requests.h"

#include "accounting/account.h"
#include "accounting/strands.h"
#include "common/fail.h"
#include "kernel/kernel.h"
#include "memory/places.h"
#include "network/delays.h"
#include "network/node_types.h"
#include "network/noise.h"
#include "network/sharing.h"
#include "node/freshness.h"
#include "protocols/communicators.h"
#include "protocols/eager.h"
#include "protocols/packing.h"
#include "protocols/payload.h"
#include "protocols/rendezvous.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static struct sz_request **abandoned;

void sz_requests_open(void) {
  abandoned = sz_allocate((size_t)sz_rank_count, sizeof(struct sz_request *));
  sz_matching_open();
  sz_noise_open();
  sz_freshness_open();
  sz_eager_open();
  sz_wire_open();
}

bool sz_transfer_is_sound(const struct sz_transfer *transfer) {
  if (transfer->comm == MPI_COMM_NULL || transfer->count < 0 ||
      transfer->type == MPI_DATATYPE_NULL || (!transfer->data && transfer->count > 0))
    return false;
  bool is_receive = transfer->kind == SZ_RECEIVE;
  int peer = transfer->peer;
  return (transfer->tag >= 0 || (is_receive && transfer->tag == MPI_ANY_TAG)) &&
         (peer == MPI_PROC_NULL || (is_receive && peer == MPI_ANY_SOURCE) ||
          (peer >= 0 && peer < sz_peers(transfer->comm)->size));
}

struct sz_request *sz_request_new(const struct sz_transfer *transfer) {
  const struct sz_communicator *communicator = sz_peers(transfer->comm);
  int source = transfer->kind == SZ_RECEIVE ? transfer->peer : sz_rank_in(transfer->comm);
  struct sz_request *request = sz_allocate(1, sizeof *request);
  request->end.rank = sz_self();
  request->end.envelope =
      (struct sz_envelope){communicator->context + transfer->is_collective, source, transfer->tag};
  request->transfer = *transfer;
  request->cost_factor = 1;
  sz_kernel_hold_type(transfer->type);
  if (transfer->peer >= 0)
    request->peer = &sz_ranks[communicator->world_ranks[transfer->peer]];
  return request;
}

struct sz_request *sz_request_pending(void) {
  struct sz_request *request = sz_allocate(1, sizeof *request);
  *request = (struct sz_request){
      .end.rank = sz_self(), .transfer = {.type = MPI_BYTE, .tag = -1}, .is_active = true};
  return request;
}

/* The receiver fetches the bytes, so the delay is its own. A sender that waits, waits for that. */
static void add_freshness(struct sz_message *message, const void *address) {
  const void *content = message->data || address == MPI_BOTTOM ? message->data : address;
  double fresh_s = sz_freshness_s(message->from, message->path, address, content, message->bytes);
  struct sz_costs *costs = &message->costs;
  if (message->mode == SZ_SYNCHRONOUS)
    costs->send_s *= 1 + fresh_s / costs->one_way_s;
  costs->one_way_s += fresh_s;
  costs->recv_s += fresh_s;
  message->fresh_s = fresh_s;
}

/* Unseen switches are a bottleneck behind the nodes' links, so the slower of the two sets the pace.
 * On those links their contention would multiply that which the simulation has by itself. */
static void move_to_switches(struct sz_message *message, double contention) {
  struct sz_rank *from = message->from, *to = message->to;
  message->hold_s = fmax(message->hold_s, sz_wire_shared_s(from, to, message->wire_bytes));
  message->wire_bytes =
      sz_wire_corrected_bytes(from, to, message->bytes, message->cost_factor / contention);
  message->costs.per_byte_s /= contention;
}

static struct sz_message *new_message(struct sz_request *request) {
  const struct sz_transfer *transfer = &request->transfer;
  struct sz_rank *from = request->end.rank;
  struct sz_rank *to = request->peer;
  double bytes = sz_payload_bytes(transfer->count, transfer->type);
  enum sz_path path = sz_path_of(from, to);
  /* A collective's correction comes from full nodes, and so holds the sockets already. */
  double apart = transfer->is_collective ? 1 : sz_places_message_factor(from, to, bytes);
  struct sz_costs costs = sz_node_type_costs(from, to, bytes, apart * request->cost_factor);
  struct sz_message *message = sz_allocate(1, sizeof *message);
  *message = (struct sz_message){
      .from = from,
      .to = to,
      .envelope = request->end.envelope,
      .bytes = bytes,
      .wire_bytes = sz_wire_corrected_bytes(from, to, bytes, request->cost_factor),
      .hold_s = request->cost_factor * sz_sharing_hold_s(from, to, bytes),
      .data = sz_pack(transfer->data, transfer->count, transfer->type),
      .path = path,
      .mode = sz_path_mode(path, bytes),
      .costs = sz_noise_draw(costs, path, bytes, from, to),
      .cost_factor = request->cost_factor,
      .sent_s = sz_rank_now(from),
      .moment = request->end.moment,
      .is_collective = transfer->is_collective,
      .send = &request->end,
      .holders = 1};
  if (request->contention > 1 && from->node != to->node)
    move_to_switches(message, request->contention);
  if (!transfer->is_collective)
    add_freshness(message, transfer->data);
  message->moment.tariff = sz_tariff_of(from, to, &message->costs, request->cost_factor);
  sz_account_message(from, to, bytes, message->costs.one_way_s);
  return message;
}

static struct sz_moment *strand_of(const struct sz_request *request) {
  return request->strand ? request->strand : sz_strand(request->end.rank);
}

static void start_send(struct sz_request *request, bool is_blocking) {
  struct sz_message *message = new_message(request);
  if (!request->transfer.is_collective) {
    message->canceller = &request->end;
    request->end.unmatched = message;
  }
  strand_of(request)->tariff = request->end.moment.tariff = message->moment.tariff;
  bool must_meet = request->transfer.kind == SZ_SYNCHRONOUS_SEND;
  if (must_meet && message->mode == SZ_DETACHED)
    message->mode = SZ_EAGER; /* its curves say as little of a handshake */
  if (message->mode == SZ_EAGER && !must_meet)
    sz_eager_send(message, is_blocking);
  else
    sz_rendezvous_send(message, is_blocking);
  sz_moment_pay(strand_of(request), sz_rank_now(request->end.rank));
  if (request->end.is_done)
    request->end.moment.join = 0;
}

/* A buffered send is an ordinary one that nothing waits for. */
static void start_buffered(struct sz_request *request) {
  struct sz_request *copy = sz_allocate(1, sizeof *copy);
  *copy = *request;
  sz_kernel_hold_type(copy->transfer.type);
  start_send(copy, false);
  sz_request_free(copy);
  request->end.is_done = true;
  request->end.moment.join = 0;
}

/* A buffered send packs all its data as it copies it. */
static void prepare_data(struct sz_request *request) {
  const struct sz_transfer *transfer = &request->transfer;
  struct sz_rank *from = request->end.rank;
  enum sz_path path = sz_path_of(from, request->peer);
  request->packing_s = sz_packing_start(from, path, transfer->count, transfer->type);
  if (transfer->kind == SZ_BUFFERED_SEND) {
    sz_packing_buffer(from, path, sz_payload_bytes(transfer->count, transfer->type));
    sz_packing_spend(from, request->packing_s);
    request->packing_s = 0;
  }
}

void sz_request_start(struct sz_request *request, bool is_blocking) {
  request->is_active = true;
  request->is_cancelled = false;
  request->end.is_done = request->transfer.peer == MPI_PROC_NULL;
  if (request->end.is_done)
    return;
  if (!request->compound && request->transfer.kind != SZ_RECEIVE)
    prepare_data(request);
  sz_rank_settle(request->end.rank);
  request->posted_s = sz_rank_now(request->end.rank);
  sz_moment_pass(strand_of(request), SZ_SHARE_LIBRARY, request->posted_s);
  request->end.moment = *strand_of(request);
  if (request->compound)
    request->compound->start(request);
  else if (request->probed)
    sz_matching_join(&request->end, request->probed);
  else if (request->transfer.kind == SZ_RECEIVE)
    sz_matching_post(&request->end);
  else if (request->transfer.kind == SZ_BUFFERED_SEND)
    start_buffered(request);
  else
    start_send(request, is_blocking);
}

static struct sz_request *request_of(struct sz_end *end) {
  return (struct sz_request *)((char *)end - offsetof(struct sz_request, end));
}

/* Nobody concludes a freed receive, and the program may learn of its end in any other way. */
static void end_receive(struct sz_end *end) {
  struct sz_request *request = request_of(end);
  if (request->is_freed)
    sz_request_deliver(request, MPI_STATUS_IGNORE);
  request->awaits_partner = request->partner != NULL;
  end->is_done = !request->awaits_partner;
}

static void end_coupled_send(struct sz_end *end) {
  struct sz_request *receive = request_of(end)->partner;
  receive->partner = NULL;
  if (receive->awaits_partner)
    sz_end_finish(&receive->end);
}

void sz_request_couple(struct sz_request *receive, struct sz_request *send) {
  if (!send->end.is_done) {
    receive->partner = send;
    send->partner = receive;
    receive->end.when_done = end_receive;
    send->end.when_done = end_coupled_send;
    if (receive->end.is_done)
      end_receive(&receive->end);
  }
  sz_request_free(send);
}

static void reap_abandoned(const struct sz_rank *rank) {
  for (struct sz_request **place = &abandoned[rank->number]; *place;) {
    struct sz_request *request = *place;
    if (request->end.is_done) {
      *place = request->next_abandoned;
      sz_request_free(request);
    } else {
      place = &request->next_abandoned;
    }
  }
}

void sz_requests_progress(void) {
  struct sz_rank *rank = sz_self();
  do
    sz_rank_settle(rank);
  while (sz_processor_work(rank));
  reap_abandoned(rank);
}

static void step(struct sz_rank *rank, const struct sz_rank *peer, int tag, bool is_send) {
  if (sz_processor_is_idle(rank)) {
    sz_account_awaits(rank, peer ? peer->number : -1, tag, is_send);
    sz_processor_idle(rank);
  } else {
    sz_rank_settle(rank);
    sz_processor_work(rank);
  }
  reap_abandoned(rank);
}

void sz_requests_step(const struct sz_request *request) {
  const struct sz_transfer *transfer = &request->transfer;
  step(request->end.rank, request->peer, transfer->is_collective ? -1 : transfer->tag,
       transfer->kind != SZ_RECEIVE);
}

void sz_await(const struct sz_rank *peer) { step(sz_self(), peer, -1, false); }

void sz_request_wait(struct sz_request *request) {
  while (!request->end.is_done)
    sz_requests_step(request);
}

void sz_requests_wait_buffered(void) {
  for (const struct sz_request *request = abandoned[sz_self()->number]; request;) {
    bool is_pending = request->transfer.kind == SZ_BUFFERED_SEND && !request->end.is_done;
    if (is_pending)
      sz_requests_step(request);
    request = is_pending ? abandoned[sz_self()->number] : request->next_abandoned;
  }
}

void sz_message_status(const struct sz_message *message, MPI_Status *status) {
  if (status == MPI_STATUS_IGNORE)
    return;
  *status = (MPI_Status){MPI_ANY_SOURCE, MPI_ANY_TAG, status->MPI_ERROR, 0, 0};
  if (message) {
    status->MPI_SOURCE = message->envelope.source;
    status->MPI_TAG = message->envelope.tag;
    status->count = (int)fmin(message->bytes, INT_MAX);
  }
}

int sz_request_deliver(const struct sz_request *request, MPI_Status *status) {
  const struct sz_transfer *transfer = &request->transfer;
  struct sz_message *message = request->end.message;
  int error = MPI_SUCCESS;
  sz_message_status(message, status);
  if (request->compound)
    request->compound->deliver(request);
  if (message) {
    double room_bytes = sz_payload_bytes(transfer->count, transfer->type);
    error = message->bytes > room_bytes ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
    sz_unpack(message->data, fmin(message->bytes, room_bytes), (void *)transfer->data,
              transfer->type);
    free(message->data); /* the buffer is the program's again, even if it asks once more */
    message->data = NULL;
  }
  if (status != MPI_STATUS_IGNORE) {
    status->cancelled = request->is_cancelled;
    status->count += request->file_bytes;
    if (transfer->peer == MPI_PROC_NULL)
      status->MPI_SOURCE = MPI_PROC_NULL;
  }
  return error;
}

int sz_request_conclude(struct sz_request *request, MPI_Status *status) {
  if (!request->strand && (!request->is_freed || request->partner))
    sz_strand_await(request->end.rank, &request->end.moment);
  request->end.moment.join = 0;
  int error = sz_request_deliver(request, status);
  sz_message_commit(request->end.unmatched);
  sz_packing_spend(request->end.rank, request->packing_s);
  if (request->end.message) {
    sz_packing_receive(request->end.message, request->transfer.type, request->posted_s);
    sz_message_release(request->end.message);
  }
  request->end.message = NULL;
  request->is_active = false;
  return error;
}

void sz_request_free(struct sz_request *request) {
  if (request->is_active && !request->end.is_done) {
    request->is_freed = true;
    if (request->transfer.kind == SZ_RECEIVE && !request->compound && !request->end.when_done)
      request->end.when_done = end_receive;
    request->next_abandoned = abandoned[request->end.rank->number];
    abandoned[request->end.rank->number] = request;
    return;
  }
  if (request->is_active)
    sz_request_conclude(request, MPI_STATUS_IGNORE);
  if (request->compound) {
    request->compound->free(request);
    return;
  }
  sz_kernel_release_type(request->transfer.type);
  free(request);
}
