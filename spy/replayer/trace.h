/* A rank's trace, read from start to end. However long it is, little of it is in memory. */
#ifndef SZ_SPY_TRACE_H
#define SZ_SPY_TRACE_H

#include "common/handle_table.h"
#include "common/trace.h"

/* sz_table_insert, which fails without memory. */
void sz_keep(struct sz_handle_table *table, struct sz_entry *entry, uint64_t key);

/* A table of events. Dropping it frees its entries, whatever they are. */
void sz_put_note(struct sz_handle_table *notes, uint64_t key, const struct sz_event *event);
const struct sz_event *sz_take_note(struct sz_handle_table *notes, uint64_t key);
void sz_drop_notes(struct sz_handle_table *notes);

struct sz_trace {
  size_t mapped_bytes;
  const struct sz_event *events;
  const struct sz_event *end;
  const struct sz_event *next;
  int version;
  bool had_unknown;
  int64_t window_bytes;   /* enough for any of its one-sided calls */
  int64_t buffered_bytes; /* its largest buffered send */
  struct sz_handle_table far_ends, offspring;
};

/* Fails if the file cannot be read, or is garbled. */
struct sz_trace sz_trace_open(const char *path, int ranks);
void sz_trace_close(struct sz_trace *trace);

/* The two steps of opening one. Between them, its end may be moved forward. */
struct sz_trace sz_trace_map(const char *path, int64_t most_events);
void sz_trace_survey(struct sz_trace *trace, int ranks);

/* NULL at the end. The events that belong to one, such as a collective's blocks, follow it. */
const struct sz_event *sz_trace_next(struct sz_trace *trace);

/* Whether only the event's duration is known. Ask for each, in order. */
bool sz_trace_is_unknown(struct sz_trace *trace, const struct sz_event *event);

/* The event that ends a request, or NULL. A far one is found only if it takes a message or cancels
 * one. Ask once for each. */
const struct sz_event *sz_trace_end_of(struct sz_trace *trace, const struct sz_event *start);

/* A send or a receive, with what only its end knows: the message that it will take, or the action
 * SZ_EVENT_CANCELLED if it will take none. Ask once for each. */
struct sz_event sz_trace_resolve(struct sz_trace *trace, const struct sz_event *start);

/* The next of the events that will need a communicator made from this one, and may not wait for it:
 * each MPI_Comm_idup, and the first collective of each variant. NULL after them. */
const struct sz_event *sz_trace_take_offspring(struct sz_trace *trace, uint32_t communicator);

/* How data lie in memory. All zero is contiguous. */
struct sz_spacing {
  int64_t block_bytes, stride_bytes;
};

/* `side` is SZ_EVENT_SHAPE_OUT or SZ_EVENT_SHAPE_IN. */
struct sz_spacing sz_spacing_of(const struct sz_trace *trace, const struct sz_event *event,
                                enum sz_action side);

/* At least the memory that so many bytes span. */
static inline int64_t sz_span_bytes(int64_t bytes, struct sz_spacing spacing) {
  return bytes +
         (spacing.block_bytes ? (bytes / spacing.block_bytes + 1) * (spacing.stride_bytes + 2) : 0);
}

static inline bool sz_is_shape(const struct sz_event *event) {
  return event->action == SZ_EVENT_SHAPE_OUT || event->action == SZ_EVENT_SHAPE_IN;
}

/* The next event of the same call with this action, up to one that stands for itself; or NULL. */
static inline const struct sz_event *
sz_next_part(const struct sz_trace *trace, const struct sz_event *event, enum sz_action action) {
  while (++event < trace->end && event->flags & SZ_FLAG_SAME_CALL) {
    if (event->action == action)
      return event;
    if (!sz_is_shape(event) && event->action != SZ_EVENT_BLOCK_OUT &&
        event->action != SZ_EVENT_BLOCK_IN && event->action != SZ_EVENT_MEMBER)
      break;
  }
  return NULL;
}

static inline int sz_count_parts(const struct sz_trace *trace, const struct sz_event *event,
                                 enum sz_action action) {
  int count = 0;
  while ((event = sz_next_part(trace, event, action)))
    count++;
  return count;
}

/* Tells apart what a communicator's collectives are replayed on: itself, with SZ_NO_PEER; the graph
 * of its neighbours; or, between two groups, a root with the other group. */
enum { SZ_GRAPH_VARIANT = -2 };

static inline int sz_variant_of(const struct sz_event *event) {
  if (event->action == SZ_EVENT_COLLECTIVE && event->tag == SZ_TRACED_NEIGHBOURS)
    return SZ_GRAPH_VARIANT;
  return event->flags & SZ_FLAG_BETWEEN_GROUPS ? event->peer : SZ_NO_PEER;
}

#endif
