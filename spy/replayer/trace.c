#include "spy/replayer/trace.h"

#include "common/fail.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A request's end is looked for among the next NEAR_EVENTS. Later ones are noted beforehand. */
enum { NEAR_EVENTS = 1024, RESIDENT_EVENTS = 2048 };

/* A type of absolute addresses has gaps that no buffer could span. */
enum { WIDEST_GAP_BYTES = 1 << 16 };

struct note {
  struct sz_entry entry;
  const struct sz_event *event;
};

void sz_keep(struct sz_handle_table *table, struct sz_entry *entry, uint64_t key) {
  if (!sz_table_insert(table, entry, key))
    sz_fail("out of memory");
}

void sz_put_note(struct sz_handle_table *notes, uint64_t key, const struct sz_event *event) {
  struct note *note = sz_allocate(1, sizeof *note);
  note->event = event;
  sz_keep(notes, &note->entry, key);
}

const struct sz_event *sz_take_note(struct sz_handle_table *notes, uint64_t key) {
  struct note *note = sz_table_remove(notes, key);
  const struct sz_event *event = note ? note->event : NULL;
  free(note);
  return event;
}

void sz_drop_notes(struct sz_handle_table *notes) {
  for (size_t i = 0; i < notes->bucket_count; i++)
    for (struct sz_entry *next, *entry = notes->buckets[i].first; entry; entry = next) {
      next = entry->next;
      free(entry);
    }
  free(notes->buckets);
  *notes = (struct sz_handle_table){0};
}

struct sz_trace sz_trace_map(const char *path, int64_t most_events) {
  int file = open(path, O_RDONLY);
  struct stat about;
  if (file < 0 || fstat(file, &about) != 0)
    sz_fail("cannot read %s", path);
  size_t bytes = (size_t)about.st_size;
  const struct sz_event *events = mmap(NULL, bytes + 1, PROT_READ, MAP_SHARED, file, 0);
  if (events == MAP_FAILED)
    sz_fail("cannot map %s", path);
  close(file);
  int64_t count = (int64_t)(bytes / sizeof *events);
  return (struct sz_trace){.events = events,
                           .end = events + (count < most_events ? count : most_events),
                           .next = events,
                           .mapped_bytes = bytes + 1};
}

void sz_trace_close(struct sz_trace *trace) {
  munmap((void *)trace->events, trace->mapped_bytes);
  sz_drop_notes(&trace->far_ends);
  sz_drop_notes(&trace->offspring);
}

const struct sz_event *sz_trace_next(struct sz_trace *trace) {
  /* The kernel brings back the pages that are still needed. */
  if ((trace->next - trace->events) % RESIDENT_EVENTS == 0)
    madvise((void *)trace->events, (size_t)(trace->end - trace->events) * sizeof *trace->events,
            MADV_DONTNEED);
  return trace->next < trace->end ? trace->next++ : NULL;
}

struct sz_spacing sz_spacing_of(const struct sz_trace *trace, const struct sz_event *event,
                                enum sz_action side) {
  while (++event < trace->end && sz_is_shape(event))
    if (event->action == side && event->bytes > 0) {
      int64_t widest = event->bytes + WIDEST_GAP_BYTES;
      return (struct sz_spacing){event->bytes, event->tag < widest ? event->tag : widest};
    }
  return (struct sz_spacing){0};
}

static bool changes_start(const struct sz_event *end) {
  return end->action == SZ_EVENT_RECEIVE || end->action == SZ_EVENT_CANCELLED ||
         end->action == SZ_EVENT_RECEIVE_RELEASED;
}

static void keep_larger(int64_t *largest, int64_t bytes) {
  *largest = bytes > *largest ? bytes : *largest;
}

/* `variants` has those that each communicator has needed so far. */
static void foresee(struct sz_trace *trace, const struct sz_event *event,
                    struct sz_handle_table *variants) {
  uint64_t variant = (uint64_t)event->communicator << 32 | (uint32_t)sz_variant_of(event);
  if (event->action >= SZ_EVENT_PUT) {
    keep_larger(&trace->window_bytes,
                sz_span_bytes(event->bytes, sz_spacing_of(trace, event, SZ_EVENT_SHAPE_IN)));
  } else if (event->flags & SZ_FLAG_BUFFERED) {
    keep_larger(&trace->buffered_bytes, event->bytes);
  } else if (event->action == SZ_EVENT_DERIVE && event->request) {
    sz_put_note(&trace->offspring, event->communicator, event);
  } else if (sz_variant_of(event) != SZ_NO_PEER && !sz_table_find(variants, variant)) {
    sz_put_note(variants, variant, event);
    sz_put_note(&trace->offspring, event->communicator, event);
  }
}

void sz_trace_survey(struct sz_trace *trace, int ranks) {
  struct sz_handle_table starts = {0};
  struct sz_handle_table variants = {0};
  trace->version = trace->events < trace->end && trace->events->action == SZ_EVENT_BEGIN
                       ? trace->events->tag
                       : 2;
  for (const struct sz_event *event; (event = sz_trace_next(trace));) {
    if (event->call >= SZ_CALL_COUNT || event->action >= SZ_ACTION_COUNT ||
        event->peer < SZ_NO_PEER || event->peer >= ranks || event->bytes < 0)
      sz_fail("a trace is garbled");
    foresee(trace, event, &variants);
    if (!event->request)
      continue;
    const struct sz_event *start = sz_take_note(&starts, event->request);
    if (!start)
      sz_put_note(&starts, event->request, event);
    else if (event - start > NEAR_EVENTS && changes_start(event))
      sz_put_note(&trace->far_ends, event->request, event);
  }
  sz_drop_notes(&starts);
  sz_drop_notes(&variants);
  trace->next = trace->events;
}

struct sz_trace sz_trace_open(const char *path, int ranks) {
  struct sz_trace trace = sz_trace_map(path, INT64_MAX);
  sz_trace_survey(&trace, ranks);
  return trace;
}

const struct sz_event *sz_trace_take_offspring(struct sz_trace *trace, uint32_t communicator) {
  return sz_take_note(&trace->offspring, communicator);
}

const struct sz_event *sz_trace_end_of(struct sz_trace *trace, const struct sz_event *start) {
  for (const struct sz_event *event = start + 1; event < trace->end && event - start <= NEAR_EVENTS;
       event++)
    if (event->request == start->request)
      return event;
  return sz_take_note(&trace->far_ends, start->request);
}

struct sz_event sz_trace_resolve(struct sz_trace *trace, const struct sz_event *start) {
  struct sz_event resolved = *start;
  const struct sz_event *end = start->request ? sz_trace_end_of(trace, start) : NULL;
  bool is_known = end && changes_start(end);
  if (is_known ? end->action == SZ_EVENT_CANCELLED : start->action == SZ_EVENT_POST_RECEIVE) {
    resolved.action = SZ_EVENT_CANCELLED;
  } else if (is_known) {
    resolved.peer = end->peer;
    resolved.tag = end->tag;
    resolved.bytes = end->bytes;
    resolved.communicator = end->communicator;
    resolved.flags |= end->flags & SZ_FLAG_ANY_SOURCE;
  }
  return resolved;
}

/* Before version 3, a call that was not understood looked like a local one, and waiting for its
 * request like polls that found nothing. */
bool sz_trace_is_unknown(struct sz_trace *trace, const struct sz_event *event) {
  if (trace->version >= 3)
    return event->action == SZ_EVENT_UNKNOWN;
  enum sz_call_kind kind = SZ_CALLS[event->call].kind;
  if (event->action == SZ_EVENT_POLLS)
    return trace->had_unknown && (kind == SZ_KIND_WAIT || !(event->flags & SZ_FLAG_ENDS_WAIT));
  bool is_start = event->call == SZ_MPI_Start || event->call == SZ_MPI_Startall;
  bool is_unknown = event->action == SZ_EVENT_LOCAL &&
                    (!sz_is_understood(event->call, trace->version) || kind >= SZ_KIND_COLLECTIVE ||
                     (is_start && trace->had_unknown));
  trace->had_unknown |= is_unknown;
  return is_unknown;
}
