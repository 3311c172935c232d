/* What messages and collectives have in common: their buffers, and their pending requests. */
#ifndef SZ_SPY_REQUESTS_H
#define SZ_SPY_REQUESTS_H

#include "spy/record.h"
#include "spy/recorder/table.h"

#include <mpi.h>

/* All transfers use the same two, whose content means nothing. */
struct sz_buffers {
  char *out;
  char *in;
};

struct sz_buffers sz_new_buffers(int64_t bytes);

/* Refuses a size that an int cannot hold. */
int sz_count_of(int64_t bytes);

struct sz_pending {
  struct sz_entry entry;
  MPI_Request request;
  void *memory; /* freed when the request has ended */
};

struct sz_pending *sz_new_pending(const struct sz_event *start);

/* Waits for the event's request, or lets it go. One that was never played is passed over. */
void sz_play_end(const struct sz_event *end);

#endif
