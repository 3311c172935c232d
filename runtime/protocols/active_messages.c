#include "protocols/active_messages.h"

#include "accounting/strands.h"
#include "common/fail.h"
#include "kernel/kernel.h"
#include "network/delays.h"
#include "network/sharing.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#define MESSAGE_OF(member)                                                                         \
  ((struct sz_active_message *)((char *)(member)-offsetof(struct sz_active_message, member)))

/* Of the message whose handler is running, which may free it. */
static const struct sz_moment *handled;

static void handle(struct sz_active_message *message) {
  const struct sz_moment moment = message->moment, *outer = handled;
  handled = &moment;
  message->handle(message);
  handled = outer;
}

const struct sz_moment *sz_active_moment(void) { return handled; }

void sz_active_wake(struct sz_rank *rank, const void *topic) {
  sz_strand_tell(rank, topic, handled);
  sz_rank_wake(rank);
}

static void finish(struct sz_job *job) {
  struct sz_active_message *message = MESSAGE_OF(job);
  sz_strand_attend(message->to, &message->moment, -INFINITY);
  handle(message);
}

static void arrive(struct sz_packet *packet) {
  struct sz_active_message *message = MESSAGE_OF(packet);
  if (!message->needs_receiver) {
    handle(message);
    return;
  }
  message->job =
      (struct sz_job){.from_s = packet->work_from_s, .work_s = packet->work_s, .finish = finish};
  sz_processor_give(message->to, &message->job);
}

static void launch(void *packet) { sz_wire_send(packet); }

void sz_active_send(struct sz_active_message *message) {
  struct sz_rank *from = message->from;
  bool is_answer = handled != NULL;
  if (!is_answer)
    sz_moment_pass(sz_strand(from), SZ_SHARE_LIBRARY, sz_rank_now(from));
  message->moment = is_answer ? *handled : *sz_strand(from);
  message->moment.tariff = sz_tariff_of(from, message->to, &message->costs, 1);
  if (from == message->to) {
    handle(message);
    return;
  }
  const struct sz_costs *costs = &message->costs;
  message->packet =
      (struct sz_packet){.from = from,
                         .to = message->to,
                         .bytes = message->bytes,
                         .is_bulk = message->may_be_overtaken,
                         .hold_s = sz_sharing_hold_s(from, message->to, message->bytes),
                         .total_s = costs->one_way_s,
                         .per_byte_s = costs->per_byte_s,
                         .work_s = message->needs_receiver ? costs->recv_s : 0,
                         .moment = &message->moment,
                         .arrive = arrive};
  /* A handler's rank is ahead of the simulation by the work that it has just done. */
  bool is_own = sz_self() == from;
  if (is_own && sz_rank_owes(from))
    sz_kernel_at(sz_rank_now(from), launch, &message->packet);
  else
    launch(&message->packet);
  if (is_own)
    sz_processor_spend(from, costs->send_s);
  if (!is_answer) {
    sz_strand(from)->tariff = message->moment.tariff;
    sz_moment_pay(sz_strand(from), sz_rank_now(from));
  }
}

struct notice {
  struct sz_active_message message;
  long *counter;
};

static void count(struct sz_active_message *message) {
  ++*((struct notice *)message)->counter;
  sz_active_wake(message->to, ((struct notice *)message)->counter);
  free(message);
}

void sz_notify(struct sz_rank *to, long *counter, double delay_s) {
  struct notice *notice = sz_allocate(1, sizeof *notice);
  *notice = (struct notice){{sz_self(), to, .costs.one_way_s = delay_s, .handle = count}, counter};
  sz_active_send(&notice->message);
}
