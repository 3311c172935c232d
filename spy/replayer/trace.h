/* A rank's trace, read from start to end. However long it is, little of it is in memory. */
#ifndef SZ_SPY_TRACE_H
#define SZ_SPY_TRACE_H

#include "spy/record.h"
#include "spy/recorder/table.h"

struct sz_trace {
  const struct sz_event *events;
  const struct sz_event *end;
  const struct sz_event *next;
  int64_t buffer_bytes; /* enough for any of its calls */
  struct sz_handle_table far_ends;
};

/* Fails if the file cannot be read, or is garbled. */
struct sz_trace sz_trace_open(const char *path, int ranks);

/* NULL at the end. The events that belong to one, such as a collective's blocks, follow it. */
const struct sz_event *sz_trace_next(struct sz_trace *trace);

/* A send or a receive, with what only its end knows: the message that it will take, or that it will
 * be cancelled and has SZ_NO_PEER. Ask once for each. */
struct sz_event sz_trace_resolve(struct sz_trace *trace, const struct sz_event *start);

static inline bool sz_is_block(const struct sz_trace *trace, const struct sz_event *event) {
  return event < trace->end && (event->action == SZ_BLOCK_OUT || event->action == SZ_BLOCK_IN);
}

#endif
