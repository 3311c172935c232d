#include "protocols/rendezvous.h"

#include "accounting/strands.h"
#include "kernel/kernel.h"
#include "network/node_types.h"
#include "network/queues.h"

#include <math.h>
#include <simgrid/engine.h>

/* A collective that was measured this much slower than its schedule has had its exchanges out of
 * step already, and must not pay for that twice. */
static const double SLIPPED_CORRECTION = 1.25;

/* A send that lasts this part of the one-way time waits for a FIN; or, at least, for its last
 * byte to arrive. A shorter one has left its data in a buffer. */
static const double FIN_PART = 0.97;
static const double UNBUFFERED_PART = 0.8;

/* The three steps before the end leave at least this part of the one-way time to the data. */
static const double SMALLEST_DATA_PART = 0.1;

static bool has_handshake(const struct sz_message *message) {
  return sz_path(message->path)->handshake.is_given && message->mode != SZ_DETACHED;
}

static bool stays_in_step(const struct sz_message *message) {
  return sz_queues_hold_handshakes(message->path) && message->cost_factor > SLIPPED_CORRECTION;
}

/* An eager size gets here only by MPI_Ssend, and then its curves say nothing of the handshake. */
static bool is_measured_whole(const struct sz_message *message) {
  return message->mode != SZ_EAGER;
}

/* A FIN follows the receiver's work, so a send that ends without the receiver waits for none. */
static bool wants_fin(const struct sz_message *message) {
  return has_handshake(message) && is_measured_whole(message) &&
         sz_path(message->path)->handshake.needs_receiver &&
         message->costs.send_s >= FIN_PART * message->costs.one_way_s;
}

/* A step costs what an empty message does, as far as the measured time has room beside the wire. */
static struct sz_costs step_costs(const struct sz_message *message) {
  if (!has_handshake(message))
    return (struct sz_costs){0};
  const struct sz_costs *whole = &message->costs;
  struct sz_costs step = sz_node_type_costs(message->from, message->to, 0, message->cost_factor);
  double needed_s = 2 * step.one_way_s + (wants_fin(message) ? step.send_s : 0);
  double room_s = (1 - SMALLEST_DATA_PART) * whole->one_way_s;
  if (is_measured_whole(message))
    room_s = fmin(
        room_s, sz_wire_spare_s(message->from, message->to, message->wire_bytes, whole->one_way_s));
  double fitting = is_measured_whole(message) ? fmin(room_s / needed_s, 1) : 1;
  return sz_node_type_costs(message->from, message->to, 0, message->cost_factor * fitting);
}

/* From the CTS's arrival to the end of the receive. */
static double data_s(const struct sz_message *message) {
  const struct sz_costs *whole = &message->costs;
  if (message->mode == SZ_DETACHED)
    return fmax(whole->one_way_s - whole->send_s, whole->per_byte_s);
  if (!is_measured_whole(message))
    return whole->one_way_s;
  struct sz_costs step = step_costs(message);
  return whole->one_way_s - 2 * step.one_way_s - (wants_fin(message) ? step.send_s : 0);
}

/* What the data cost both processors together: a rank in an exchange pays both parts. */
static double data_work_s(const struct sz_message *message) {
  if (!sz_path(message->path)->processor.exchange.count || message->mode != SZ_SYNCHRONOUS)
    return 0;
  struct sz_costs step = step_costs(message);
  double steps_s = (2 + wants_fin(message)) * fmax(step.one_way_s, step.send_s + step.recv_s);
  double exchange_s = message->cost_factor *
                      sz_curve_s(&sz_path(message->path)->processor.exchange, message->bytes);
  return sz_path(message->path)->processor.busy_share * fmax(exchange_s - steps_s, 0) +
         message->fresh_s;
}

static bool is_buffered(const struct sz_message *message) {
  return message->costs.send_s < UNBUFFERED_PART * message->costs.one_way_s ||
         !is_measured_whole(message);
}

/* From the CTS's arrival to the end of a buffered send. */
static double buffering_s(const struct sz_message *message) {
  return fmax(message->costs.send_s - (message->costs.one_way_s - data_s(message)), 0);
}

/* No more than the send was measured to last. */
static double sender_work_s(const struct sz_message *message) {
  if (!sz_path(message->path)->handshake.needs_sender)
    return 0;
  double total_s = data_work_s(message);
  double wanted_s =
      fmax(sz_path(message->path)->processor.sender_share * total_s, total_s - data_s(message));
  return fmin(wanted_s, is_buffered(message) ? buffering_s(message) : data_s(message));
}

static double receiver_work_s(const struct sz_message *message) {
  return fmin(data_work_s(message) - sender_work_s(message), data_s(message));
}

static bool is_needed(const struct sz_message *message, const struct sz_rank *rank) {
  return has_handshake(message) &&
         (rank == message->to ? sz_path(message->path)->handshake.needs_receiver
                              : sz_path(message->path)->handshake.needs_sender);
}

/* A rank acts when its own clock says so, which may be ahead of the simulation's. */
static void launch(void *subject) { sz_wire_send(&((struct sz_message *)subject)->packet); }

static void launch_at(struct sz_message *message, double date_s) {
  if (date_s > simgrid_get_clock())
    sz_kernel_at(date_s, launch, message);
  else
    launch(message);
}

static bool is_working(const struct sz_message *message, const struct sz_rank *rank) {
  return is_needed(message, rank) && sz_self() == rank;
}

/* The next step has had to wait for the rank to be inside MPI. */
static void attend(struct sz_message *message, const struct sz_rank *rank, double known_s) {
  if (is_working(message, rank))
    sz_strand_attend(rank, &message->moment, known_s);
}

static void send_step(struct sz_message *message, struct sz_rank *from, struct sz_rank *to,
                      void (*arrive)(struct sz_packet *)) {
  struct sz_costs step = step_costs(message);
  message->packet = (struct sz_packet){.from = from,
                                       .to = to,
                                       .is_instant = !has_handshake(message),
                                       .total_s = step.one_way_s,
                                       .work_s = is_needed(message, to) ? step.recv_s : 0,
                                       .moment = &message->moment,
                                       .arrive = arrive};
  bool works = is_working(message, from);
  double date_s = works ? sz_rank_now(from) : simgrid_get_clock();
  if (works)
    sz_processor_spend(from, step.send_s);
  launch_at(message, date_s);
}

/* Steps go before the work on data, as a library polls between its pieces. */
static void hand_over(struct sz_message *message, struct sz_rank *rank,
                      void (*finish)(struct sz_job *)) {
  const struct sz_packet *packet = &message->packet;
  double from_s = packet->is_bulk ? packet->work_from_s : INFINITY;
  double work_s = packet->is_bulk ? packet->work_s : fmax(packet->work_s - packet->overlap_s, 0);
  message->job = (struct sz_job){.from_s = from_s, .work_s = work_s, .finish = finish};
  if (is_needed(message, rank) || work_s > 0)
    sz_processor_give(rank, &message->job);
  else
    finish(&message->job);
}

static void finish_send(void *subject) {
  struct sz_message *message = subject;
  sz_end_finish(message->send);
  message->send = NULL;
  sz_message_release(message);
}

static void finish_send_at(struct sz_message *message, double date_s) {
  message->send->moment = message->moment;
  sz_moment_pay(&message->send->moment, date_s);
  sz_kernel_at(date_s, finish_send, message);
}

static void take_fin(struct sz_job *job) {
  struct sz_message *message = SZ_MESSAGE_OF(job, job);
  message->send->moment = message->moment;
  finish_send(message);
}

static void fin_arrives(struct sz_packet *packet) {
  struct sz_message *message = SZ_MESSAGE_OF(packet, packet);
  hand_over(message, message->from, take_fin);
}

static void take_data(struct sz_job *job) {
  struct sz_message *message = SZ_MESSAGE_OF(job, job);
  struct sz_end *receive = message->receive;
  double posted_s = receive->moment.date_s;
  receive->moment = message->moment;
  if (wants_fin(message)) {
    attend(message, message->to, posted_s);
    send_step(message, message->to, message->from, fin_arrives);
  }
  sz_end_finish(receive);
}

static void data_arrives(struct sz_packet *packet) {
  struct sz_message *message = SZ_MESSAGE_OF(packet, packet);
  if (message->mode != SZ_DETACHED && !wants_fin(message) && !is_buffered(message)) {
    double later_s = message->costs.send_s - message->costs.one_way_s + packet->work_s;
    finish_send_at(message, simgrid_get_clock() + fmax(later_s - packet->overlap_s, 0));
  }
  hand_over(message, message->to, take_data);
}

static void send_data(struct sz_job *job) {
  struct sz_message *message = SZ_MESSAGE_OF(job, job);
  attend(message, message->from, message->sent_s);
  double total_s = data_s(message);
  message->packet = (struct sz_packet){.from = message->from,
                                       .to = message->to,
                                       .bytes = message->wire_bytes,
                                       .hold_s = message->hold_s,
                                       .is_bulk = true,
                                       .stays_in_step = stays_in_step(message),
                                       .total_s = total_s,
                                       .per_byte_s = fmin(message->costs.per_byte_s, total_s),
                                       .work_s = receiver_work_s(message),
                                       .moment = &message->moment,
                                       .arrive = data_arrives};
  double start_s = simgrid_get_clock();
  if (is_working(message, message->from))
    start_s = sz_processor_reserve(message->from, sender_work_s(message));
  if (message->mode == SZ_DETACHED) {
    start_s = fmax(start_s, message->sent_s + message->costs.one_way_s - total_s);
  } else if (is_buffered(message)) {
    finish_send_at(message, start_s + buffering_s(message));
  }
  launch_at(message, start_s);
}

static void cts_arrives(struct sz_packet *packet) {
  struct sz_message *message = SZ_MESSAGE_OF(packet, packet);
  hand_over(message, message->from, send_data);
}

static void send_cts(struct sz_job *job) {
  struct sz_message *message = SZ_MESSAGE_OF(job, job);
  sz_moment_join(&message->moment, &message->receive->moment, message->to->number);
  attend(message, message->to, message->receive->moment.date_s);
  send_step(message, message->to, message->from, cts_arrives);
}

/* A receive answers an RTS that the library has seen already, even before the rank's next send.
 * That is how two directions fall out of step. */
static void take_rts(struct sz_message *message) {
  double arrived_s = message->packet.work_from_s + message->packet.overlap_s;
  bool is_seen =
      is_working(message, message->to) && arrived_s <= sz_processor_looked_s(message->to);
  if (is_seen && !stays_in_step(message))
    send_cts(&message->job);
  else
    hand_over(message, message->to, send_cts);
}

static void rts_arrives(struct sz_packet *packet) {
  sz_matching_offer(SZ_MESSAGE_OF(packet, packet));
}

void sz_rendezvous_send(struct sz_message *message, bool is_blocking) {
  struct sz_costs step = step_costs(message);
  double call_s = is_blocking ? step.send_s : message->costs.isend_s;
  if (message->mode == SZ_DETACHED) {
    call_s = is_blocking ? message->costs.send_s : call_s;
    message->send->is_done = true;
    message->send = NULL;
  } else {
    message->holders++;
  }
  message->when_matched = take_rts;
  message->packet = (struct sz_packet){.from = message->from,
                                       .to = message->to,
                                       .is_instant = !has_handshake(message),
                                       .total_s = step.one_way_s,
                                       .work_s = is_needed(message, message->to) ? step.recv_s : 0,
                                       .moment = &message->moment,
                                       .arrive = rts_arrives};
  sz_wire_send(&message->packet);
  sz_processor_spend(message->from, call_s);
}
