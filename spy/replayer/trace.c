#include "spy/replayer/trace.h"

#include "common/fail.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A request's end is looked for among the next NEAR_EVENTS. Later ones are noted beforehand. */
enum { NEAR_EVENTS = 1024, RESIDENT_EVENTS = 16384 };

struct note {
  struct sz_entry entry;
  const struct sz_event *event;
};

static void put_note(struct sz_handle_table *notes, const struct sz_event *event) {
  struct note *note = sz_allocate(1, sizeof *note);
  note->event = event;
  if (!sz_table_insert(notes, &note->entry, event->request))
    sz_fail("out of memory");
}

static const struct sz_event *take_note(struct sz_handle_table *notes, uint32_t request) {
  struct note *note = sz_table_remove(notes, request);
  const struct sz_event *event = note ? note->event : NULL;
  free(note);
  return event;
}

static struct sz_trace map_file(const char *path) {
  int file = open(path, O_RDONLY);
  struct stat about;
  if (file < 0 || fstat(file, &about) != 0)
    sz_fail("cannot read %s", path);
  size_t bytes = (size_t)about.st_size;
  const struct sz_event *events = mmap(NULL, bytes + 1, PROT_READ, MAP_SHARED, file, 0);
  if (events == MAP_FAILED)
    sz_fail("cannot map %s", path);
  close(file);
  return (struct sz_trace){events, events + bytes / sizeof *events, events, 1, {0}};
}

const struct sz_event *sz_trace_next(struct sz_trace *trace) {
  /* The kernel brings back the pages that are still needed. */
  if ((trace->next - trace->events) % RESIDENT_EVENTS == 0)
    madvise((void *)trace->events, (size_t)(trace->end - trace->events) * sizeof *trace->events,
            MADV_DONTNEED);
  return trace->next < trace->end ? trace->next++ : NULL;
}

static int64_t buffer_bytes(const struct sz_trace *trace, const struct sz_event *event, int ranks) {
  if (event->action != SZ_COLLECTIVE)
    return event->action == SZ_POLLS ? 0 : event->bytes;
  bool has_block_for_each = event->tag >= SZ_GATHER && event->tag <= SZ_ALLTOALL;
  int64_t bytes = has_block_for_each ? ranks * event->bytes : event->bytes;
  while (sz_is_block(trace, ++event))
    bytes += event->bytes;
  return bytes;
}

static bool changes_start(const struct sz_event *end) {
  return end->action == SZ_RECEIVE || end->action == SZ_CANCELLED;
}

struct sz_trace sz_trace_open(const char *path, int ranks) {
  struct sz_trace trace = map_file(path);
  struct sz_handle_table starts = {0};
  for (const struct sz_event *event; (event = sz_trace_next(&trace));) {
    if (event->call >= SZ_CALL_COUNT || event->action > SZ_FREE || event->peer < SZ_NO_PEER ||
        event->peer >= ranks)
      sz_fail("a trace is garbled");
    int64_t bytes = buffer_bytes(&trace, event, ranks);
    trace.buffer_bytes = bytes > trace.buffer_bytes ? bytes : trace.buffer_bytes;
    if (!event->request)
      continue;
    const struct sz_event *start = take_note(&starts, event->request);
    if (!start)
      put_note(&starts, event);
    else if (event - start > NEAR_EVENTS && changes_start(event))
      put_note(&trace.far_ends, event);
  }
  free(starts.buckets);
  trace.next = trace.events;
  return trace;
}

static const struct sz_event *find_end(struct sz_trace *trace, const struct sz_event *start) {
  for (const struct sz_event *event = start + 1; event < trace->end && event - start <= NEAR_EVENTS;
       event++)
    if (event->request == start->request)
      return event;
  return take_note(&trace->far_ends, start->request);
}

struct sz_event sz_trace_resolve(struct sz_trace *trace, const struct sz_event *start) {
  struct sz_event resolved = *start;
  const struct sz_event *end = start->request ? find_end(trace, start) : NULL;
  if (end && changes_start(end)) {
    resolved.peer = end->action == SZ_CANCELLED ? SZ_NO_PEER : end->peer;
    resolved.tag = end->tag;
    resolved.bytes = end->bytes;
  }
  return resolved;
}
