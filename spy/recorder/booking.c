/* What a call that has ended adds to the counters and the trace. */
#include "spy/recorder/recorder.h"

/* A call's time is shared among its messages by size; this much stands for a message's latency. */
enum { LATENCY_BYTES = 1024 };

void sz_book_polls(struct sz_caller *caller, bool ends_wait) {
  if (sz_is_tracing())
    sz_trace_append(&(struct sz_event){.start_ns = caller->polling_since_ns,
                                       .end_ns = caller->polling_until_ns,
                                       .bytes = caller->polling_ns,
                                       .peer = SZ_NO_PEER,
                                       .tag = caller->polls,
                                       .call = caller->polling_call,
                                       .thread = caller->number,
                                       .action = SZ_EVENT_POLLS,
                                       .flags = ends_wait ? SZ_FLAG_ENDS_WAIT : 0});
  caller->polling_since_ns = caller->polling_ns = caller->polls = 0;
}

static struct sz_size_bin *size_bin(enum sz_traffic traffic, int64_t bytes) {
  int number = (int)bytes;
  if (bytes >= 8) {
    int power = 63 - __builtin_clzll((unsigned long long)bytes);
    number = 4 * (power - 1) + (int)((bytes >> (power - 2)) & 3);
  }
  return &sz_recorder.record->sizes[traffic][number < SZ_SIZE_BINS ? number : SZ_SIZE_BINS - 1];
}

static void add(struct sz_counter *counter, int count, int64_t bytes, int64_t time_ns) {
  counter->count += count;
  counter->bytes += count * bytes;
  counter->time_ns += time_ns;
}

static SZ_INLINE void add_size(enum sz_traffic traffic, int count, int64_t bytes, int64_t time_ns) {
  struct sz_size_bin *sizes = size_bin(traffic, bytes);
  if (sizes->largest_bytes == 0 || bytes < sizes->smallest_bytes)
    sizes->smallest_bytes = bytes;
  if (bytes > sizes->largest_bytes)
    sizes->largest_bytes = bytes;
  add(&sizes->counter, count, bytes, time_ns);
}

static SZ_INLINE struct sz_peer *peer_of(const struct sz_event *event) {
  struct sz_peer *peer = sz_recorder.peers[event->peer];
  return peer ? peer : sz_record_meet(event->peer);
}

static SZ_INLINE void add_sent(const struct sz_event *event, int count, int64_t time_ns) {
  struct sz_record *record = sz_recorder.record;
  add(&peer_of(event)->sent, count, event->bytes, time_ns);
  add_size(SZ_POINT_TO_POINT, count, event->bytes, time_ns);
  record->total.messages += count;
  record->total.bytes += count * event->bytes;
}

/* Returns the bytes that the event moved. */
static SZ_INLINE int64_t count_event(const struct sz_event *event, int64_t time_ns) {
  switch (event->action) {
  case SZ_EVENT_SEND:
    add_sent(event, 1, time_ns);
    return event->bytes;
  case SZ_EVENT_SEND_DONE:
    add_sent(event, 0, time_ns);
    return 0;
  case SZ_EVENT_CANCELLED:
    if (event->peer != SZ_NO_PEER)
      add_sent(event, -1, 0);
    return 0;
  case SZ_EVENT_RECEIVE:
  case SZ_EVENT_PROBE:
    sz_recorder.record->wildcards += (event->flags & SZ_FLAG_ANY_SOURCE) != 0;
    if (event->peer != SZ_NO_PEER)
      add(&peer_of(event)->received, event->action == SZ_EVENT_RECEIVE, event->bytes, time_ns);
    add_size(SZ_POINT_TO_POINT, 0, event->bytes, time_ns);
    return event->action == SZ_EVENT_RECEIVE ? event->bytes : 0;
  case SZ_EVENT_COLLECTIVE:
    add_size(SZ_COLLECTIVES, 1, event->bytes, time_ns);
    sz_recorder.record->total.collective_bytes += event->bytes;
    return event->bytes;
  case SZ_EVENT_COLLECTIVE_DONE:
    add_size(SZ_COLLECTIVES, 0, event->bytes, time_ns);
    return 0;
  default:
    return event->action >= SZ_EVENT_PUT ? event->bytes : 0;
  }
}

static double weight(const struct sz_event *event) {
  enum {
    TAKE_TIME = 1 << SZ_EVENT_SEND | 1 << SZ_EVENT_SEND_DONE | 1 << SZ_EVENT_RECEIVE |
                1 << SZ_EVENT_PROBE | 1 << SZ_EVENT_COLLECTIVE | 1 << SZ_EVENT_COLLECTIVE_DONE
  };
  return (uint64_t)TAKE_TIME >> event->action & 1 ? (double)(event->bytes + LATENCY_BYTES) : 0;
}

static int64_t count_events(const struct sz_event *events, size_t count, int64_t time_ns) {
  if (count == 1)
    return count_event(events, time_ns);
  double total = 1;
  int64_t bytes = 0;
  for (size_t i = 0; i < count; i++)
    total += weight(&events[i]);
  double ns_per_weight = (double)time_ns / total;
  for (size_t i = 0; i < count; i++)
    bytes += count_event(&events[i], (int64_t)(weight(&events[i]) * ns_per_weight));
  return bytes;
}

static void trace_events(struct sz_caller *caller, enum sz_mpi_call call, int64_t end_ns) {
  if (caller->event_count == 0)
    sz_note_bare(sz_is_understood(call, SZ_TRACE_VERSION) ? SZ_EVENT_LOCAL : SZ_EVENT_UNKNOWN);
  struct sz_event *events = caller->events.memory;
  for (size_t i = 0; i < caller->event_count; i++) {
    events[i].start_ns = caller->entered_ns;
    events[i].end_ns = end_ns;
    events[i].call = (uint16_t)call;
    events[i].thread = caller->number;
    events[i].flags |= i ? SZ_FLAG_SAME_CALL : 0;
    sz_trace_append(&events[i]);
  }
}

/* A program may poll millions of times, so a row of polls becomes one event. */
static void add_poll(struct sz_caller *caller, enum sz_mpi_call call, int64_t end_ns) {
  if (caller->polls == 0) {
    caller->polling_since_ns = caller->entered_ns;
    caller->polling_call = (uint16_t)call;
  }
  caller->polls += caller->polls < INT32_MAX;
  caller->polling_until_ns = end_ns;
  caller->polling_ns += end_ns - caller->entered_ns;
}

void sz_book_call(struct sz_caller *caller, enum sz_mpi_call call, int64_t end_ns) {
  enum sz_call_kind kind = SZ_CALLS[call].kind;
  int64_t time_ns = end_ns - caller->entered_ns;
  int64_t bytes = 0;
  sz_lock();
  if (kind == SZ_KIND_POLL && caller->event_count == 0) {
    add_poll(caller, call, end_ns);
  } else {
    bool ends_wait = (kind == SZ_KIND_WAIT || kind == SZ_KIND_POLL) && caller->event_count > 0;
    int64_t waited_ns = ends_wait ? caller->polling_ns : 0;
    if (caller->polls)
      sz_book_polls(caller, ends_wait);
    bytes = count_events(caller->events.memory, caller->event_count, waited_ns + time_ns);
    if (sz_is_tracing())
      trace_events(caller, call, end_ns);
  }
  add(&sz_recorder.record->calls[call], 1, bytes, time_ns);
  sz_unlock();
  caller->entered_ns = 0;
  caller->mpi_ns += time_ns;
}

/* When the points run out, every second one goes and the period doubles. */
void sz_book_load(void) {
  struct sz_record *record = sz_recorder.record;
  int64_t last_ns = record->load_count ? record->load[record->load_count - 1].time_ns : 0;
  if (record->total.time_ns - last_ns < sz_recorder.load_period_ns)
    return;
  if (record->load_count == SZ_LOAD_POINTS) {
    for (int i = 0; i < SZ_LOAD_POINTS / 2; i++)
      record->load[i] = record->load[2 * i + 1];
    record->load_count = SZ_LOAD_POINTS / 2;
    sz_recorder.load_period_ns *= 2;
  }
  record->load[record->load_count] = record->total;
  record->load_count++;
}

void sz_book_beginning(void) {
  if (sz_is_tracing())
    sz_trace_append(&(struct sz_event){.action = SZ_EVENT_BEGIN,
                                       .peer = SZ_NO_PEER,
                                       .tag = SZ_TRACE_VERSION,
                                       .call = SZ_MPI_Init});
}
