/* Point-to-point calls on sz_comm, in bytes, that wait as core/waiting.h says. */
#ifndef SZ_MESSAGES_H
#define SZ_MESSAGES_H

#include "core/waiting.h"

#include <mpi.h>
#include <stdbool.h>

/* All ranks, in the order that core/world.h gives them. */
extern MPI_Comm sz_comm;

enum sz_tag {
  SZ_TAG_PAYLOAD = 1, /* the timed messages */
  SZ_TAG_SIGNAL,      /* empty messages that keep two ranks in step */
  SZ_TAG_ORDER,       /* what to do next, and the results that go back */
  SZ_TAG_TURN,        /* which experiment runs next */
  SZ_TAG_UNSENT,      /* never sent: a probe for it always fails */
};

void sz_wait(MPI_Request *request);
void sz_send(const void *data, int bytes, int peer, enum sz_tag tag);
void sz_receive(void *data, int bytes, int peer, enum sz_tag tag);

/* Receives a message of at most this size, and returns the size that it had. */
int sz_receive_any_size(void *data, int most_bytes, int peer, enum sz_tag tag);

/* Sleeps between polls, so that an idle rank leaves the cores to those that measure. */
void sz_receive_idly(void *data, int bytes, int peer, enum sz_tag tag);

/* The rank that leads sends first, and its peer answers with a message of the same size. */
void sz_round_trip(const void *outgoing, void *incoming, int bytes, int peer, bool leads,
                   enum sz_tag tag);

/* Rank 0 gives its copy of the data to all others, which wait idly. */
void sz_announce(void *data, int bytes, enum sz_tag tag);

/* An empty message. It may block until the peer awaits it. */
void sz_signal(int peer);
void sz_await_signal(int peer);

#endif
