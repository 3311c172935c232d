/* Messages, the requests for them, and MPI's rules for which meets which. */
#ifndef SZ_MATCHING_H
#define SZ_MATCHING_H

#include "network/wire.h"
#include "node/processor.h"

#include <mpi.h>
#include <stddef.h>

struct sz_envelope {
  long context; /* the communicator, and whether it is the program's message or a collective's */
  int source;   /* in the communicator; a receive may ask for MPI_ANY_SOURCE and MPI_ANY_TAG */
  int tag;
};

/* One side of a message. */
struct sz_end {
  struct sz_rank *rank;
  struct sz_envelope envelope;
  bool is_done;
  struct sz_message *message;            /* a receive's, once it is matched */
  void (*when_done)(struct sz_end *end); /* may be NULL; not called if it is done as it starts */
  struct sz_message *unmatched;          /* a send's, while it can be cancelled */
  struct sz_moment moment; /* that of its start, and once it is done that of its end */
  struct sz_end *next;
};

struct sz_message {
  struct sz_rank *from, *to;
  struct sz_envelope envelope;
  double bytes;
  void *data; /* packed; NULL if nobody reads it */
  enum sz_path path;
  enum sz_mode mode;
  struct sz_costs costs;
  double cost_factor;
  double wire_bytes; /* with that factor */
  double hold_s;     /* see sharing.h */
  double fresh_s;    /* the part of its costs that is due to node/freshness.h */
  double sent_s;
  struct sz_moment moment;
  bool is_collective;
  struct sz_eager_buffer *buffer; /* NULL if it takes room in none */
  struct sz_end *send;            /* NULL once that is done */
  struct sz_end *receive;
  struct sz_end *canceller; /* the send whose `unmatched` it is */
  bool is_cancelled;
  void (*when_matched)(struct sz_message *message);
  int holders;

  /* Its steps follow each other, so they can use these in turn. */
  struct sz_packet packet;
  struct sz_job job;
  struct sz_message *next;
};

#define SZ_MESSAGE_OF(member, pointer)                                                             \
  ((struct sz_message *)((char *)(pointer)-offsetof(struct sz_message, member)))

void sz_matching_open(void);

/* The envelope has reached the receiver. */
void sz_matching_offer(struct sz_message *message);

void sz_matching_post(struct sz_end *receive);

/* False if the receive has found its message already. */
bool sz_matching_withdraw(struct sz_end *receive);

/* Takes a send's message back; false if a receive or a matched probe has found it already. */
bool sz_matching_recall(struct sz_end *send);

/* Its send can no longer take it back. */
void sz_message_commit(struct sz_message *message);

/* The message that such a receive would take, or NULL. */
const struct sz_message *sz_matching_peek(const struct sz_end *receive);

/* Takes that message away from all other receives, until one is joined to it. */
struct sz_message *sz_matching_take(const struct sz_end *receive);
void sz_matching_join(struct sz_end *receive, struct sz_message *message);

void sz_end_finish(struct sz_end *end);

/* The last holder frees it. */
void sz_message_release(struct sz_message *message);

#endif
