/* The trace's pending requests. */
#ifndef SZ_SPY_REQUESTS_H
#define SZ_SPY_REQUESTS_H

#include "spy/replayer/trace.h"

#include <mpi.h>

struct sz_pending {
  struct sz_entry entry;
  MPI_Request request;
  void *memory; /* freed when the request has ended */
};

/* If the event has no request, the caller frees it. */
struct sz_pending *sz_new_pending(const struct sz_event *start);
void sz_free_pending(struct sz_pending *pending);

/* The place for the event's one request; NULL in a blocking call. */
MPI_Request *sz_new_request(const struct sz_event *start);

/* Waits for the event's request, or lets it go. */
void sz_replay_end(const struct sz_event *end);

#endif
