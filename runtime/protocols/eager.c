#include "protocols/eager.h"

#include "common/fail.h"
#include "network/latency.h"
#include "protocols/eager_buffer.h"

#include <math.h>

/* A little under the one-way time, so that rounding never makes an answer cross its question. */
static const double ANSWER_PART = 0.95;

/* Each rank's last small message. */
static struct sent {
  double until_s, bytes;
  double answerable_s; /* its receiver cannot have it before */
  bool is_answered;    /* the rank has received something since */
} * last_sent;

void sz_eager_open(void) { last_sent = sz_allocate((size_t)sz_rank_count, sizeof *last_sent); }

/* What an exchange of this size takes beyond a lone send and a lone receive. */
static double crossing_s(enum sz_path path, double bytes) {
  bytes = fmin(bytes, sz_path(path)->processor.exchange_to_bytes);
  struct sz_costs lone = sz_path_costs(path, bytes, 1);
  double expected_s = fmax(lone.isend_s + lone.recv_s, lone.one_way_s);
  return sz_curve_s(&sz_path(path)->processor.exchange, bytes) - expected_s;
}

/* The rank has sent a message, and this one is the first to come since, yet cannot be its answer.
 */
static bool has_crossed(const struct sz_message *message, const struct sent *own) {
  return sz_path(message->path)->processor.exchange.count && own->until_s > 0 &&
         !own->is_answered && message->sent_s < own->answerable_s;
}

static void finish_receive(struct sz_job *job) { sz_end_finish(SZ_MESSAGE_OF(job, job)->receive); }

static double crossing_work_s(const struct sz_job *job) {
  const struct sz_message *message = SZ_MESSAGE_OF(job, job);
  struct sent *own = &last_sent[message->to->number];
  bool is_crossing = has_crossed(message, own);
  own->is_answered = true;
  if (!is_crossing)
    return 0;
  double extra_s =
      message->cost_factor * crossing_s(message->path, fmin(own->bytes, message->bytes));
  /* What the links have added already was a part of the measured exchange too, but a longer route's
   * latency was not. */
  const struct sz_packet *packet = &message->packet;
  double late_s = packet->work_from_s + packet->work_s - (message->sent_s + packet->total_s) -
                  sz_latency_added_s(sz_route(message->from, message->to));
  return extra_s - fmin(fmax(late_s, 0), fmax(extra_s, 0));
}

static void take_in(struct sz_message *message) {
  message->receive->moment = message->moment;
  message->job = (struct sz_job){.from_s = message->packet.work_from_s,
                                 .work_s = message->packet.work_s,
                                 .more_work_s = crossing_work_s,
                                 .finish = finish_receive};
  sz_processor_give(message->to, &message->job);
}

static void arrive(struct sz_packet *packet) {
  struct sz_message *message = SZ_MESSAGE_OF(packet, packet);
  sz_eager_buffer_arrive(message);
  sz_matching_offer(message);
}

void sz_eager_send(struct sz_message *message, bool is_blocking) {
  struct sz_costs costs = sz_eager_costs(message->path, message->costs);
  double send_s = is_blocking ? costs.send_s : costs.isend_s;
  struct sent *last = &last_sent[message->from->number];
  bool follows =
      !last->is_answered && last->until_s > 0 && message->sent_s - last->until_s < send_s;
  double recv_s = costs.recv_s;
  if (follows && sz_path(message->path)->processor.next_send.count) {
    send_s = message->cost_factor *
             sz_curve_s(&sz_path(message->path)->processor.next_send, message->bytes);
    recv_s = message->cost_factor *
                 sz_curve_s(&sz_path(message->path)->processor.next_recv, message->bytes) +
             message->fresh_s;
  }
  double answerable_s = message->sent_s + ANSWER_PART * costs.one_way_s;
  *last = (struct sent){message->sent_s + send_s, message->bytes, answerable_s, false};
  message->when_matched = take_in;
  message->packet = (struct sz_packet){.from = message->from,
                                       .to = message->to,
                                       .bytes = message->wire_bytes,
                                       .hold_s = message->hold_s,
                                       .total_s = costs.one_way_s - costs.recv_s + recv_s,
                                       .per_byte_s = costs.per_byte_s,
                                       .work_s = recv_s,
                                       .moment = &message->moment,
                                       .arrive = arrive};
  sz_eager_buffer_fill(message);
  sz_wire_send(&message->packet);
  sz_processor_spend(message->from, send_s);
}
