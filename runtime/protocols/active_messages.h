/* Messages that no receive matches: each runs a handler where it arrives. */
#ifndef SZ_ACTIVE_MESSAGES_H
#define SZ_ACTIVE_MESSAGES_H

#include "network/wire.h"
#include "node/processor.h"

/* The first member of whatever it carries. */
struct sz_active_message {
  struct sz_rank *from, *to;
  double bytes;
  struct sz_costs costs; /* its sender pays send_s, and its receiver recv_s */
  bool needs_receiver; /* otherwise the handler runs between the ranks' turns, and recv_s is free */
  bool may_be_overtaken;
  void (*handle)(struct sz_active_message *message);

  struct sz_moment moment;
  struct sz_packet packet;
  struct sz_job job;
};

/* It must live until its handler runs, which may send it again. Those that a rank sends once it has
 * settled keep their order. One to the sender itself is handled at once. */
void sz_active_send(struct sz_active_message *message);

/* For a handler: the moment of its message. */
const struct sz_moment *sz_active_moment(void);

/* For a handler: wakes the rank, which sz_strand_heed() can then make depend on the message. */
void sz_active_wake(struct sz_rank *rank, const void *topic);

/* Adds one to a counter of another rank, `delay_s` later on the measured route, and wakes it with
 * the counter as the topic. */
void sz_notify(struct sz_rank *to, long *counter, double delay_s);

#endif
