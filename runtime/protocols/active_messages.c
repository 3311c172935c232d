#include "protocols/active_messages.h"

#include "common/fail.h"
#include "kernel/kernel.h"
#include "network/sharing.h"

#include <stddef.h>
#include <stdlib.h>

#define MESSAGE_OF(member)                                                                         \
  ((struct sz_active_message *)((char *)(member)-offsetof(struct sz_active_message, member)))

static void finish(struct sz_job *job) { MESSAGE_OF(job)->handle(MESSAGE_OF(job)); }

static void arrive(struct sz_packet *packet) {
  struct sz_active_message *message = MESSAGE_OF(packet);
  if (!message->needs_receiver) {
    message->handle(message);
    return;
  }
  message->job =
      (struct sz_job){.from_s = packet->work_from_s, .work_s = packet->work_s, .finish = finish};
  sz_processor_give(message->to, &message->job);
}

static void launch(void *packet) { sz_wire_send(packet); }

void sz_active_send(struct sz_active_message *message) {
  struct sz_rank *from = message->from;
  if (from == message->to) {
    message->handle(message);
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
                         .arrive = arrive};
  /* A handler's rank is ahead of the simulation by the work that it has just done. */
  bool is_own = sz_self() == from;
  if (is_own && sz_rank_owes(from))
    sz_kernel_at(sz_rank_now(from), launch, &message->packet);
  else
    launch(&message->packet);
  if (is_own)
    sz_processor_spend(from, costs->send_s);
}

struct notice {
  struct sz_active_message message;
  long *counter;
};

static void count(struct sz_active_message *message) {
  ++*((struct notice *)message)->counter;
  sz_rank_wake(message->to);
  free(message);
}

void sz_notify(struct sz_rank *to, long *counter, double delay_s) {
  struct notice *notice = sz_allocate(1, sizeof *notice);
  *notice = (struct notice){{sz_self(), to, .costs.one_way_s = delay_s, .handle = count}, counter};
  sz_active_send(&notice->message);
}
