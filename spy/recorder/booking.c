/* The start and end of every call: the clock, the counters and the trace. */
#include "spy/recorder/recorder.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A call's time is shared among its messages by size; this much stands for a message's latency. */
enum { LATENCY_BYTES = 1024 };

static pthread_key_t thread_end;

static void trace_polls(struct sz_caller *caller, bool ends_wait) {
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

static void release_caller(void *place) {
  struct sz_caller *caller = place;
  pthread_mutex_lock(&sz_recorder.lock);
  if (caller->polls && sz_recorder.is_logging && sz_recorder.is_threaded)
    trace_polls(caller, false);
  caller->id = 0;
  pthread_mutex_unlock(&sz_recorder.lock);
  sz_caller = NULL;
}

static struct sz_caller *enrol_caller(void) {
  pthread_mutex_lock(&sz_recorder.lock);
  if (sz_recorder.caller_count == 0)
    pthread_key_create(&thread_end, release_caller);
  int number = 0;
  while (number < sz_recorder.caller_count && sz_recorder.callers[number].id)
    number++;
  if (number < SZ_MOST_THREADS) {
    sz_caller = &sz_recorder.callers[number];
    sz_caller->id = (int)syscall(SYS_gettid);
    sz_caller->number = (uint16_t)number;
    sz_recorder.caller_count += number == sz_recorder.caller_count;
    pthread_setspecific(thread_end, sz_caller);
  } else {
    sz_count_unlogged();
  }
  pthread_mutex_unlock(&sz_recorder.lock);
  return sz_caller;
}

bool sz_begin_call(enum sz_mpi_call call) {
  if (!sz_recorder.is_logging)
    return call == SZ_MPI_Init || call == SZ_MPI_Init_thread || call == SZ_MPI_Session_init;
  struct sz_caller *caller = sz_caller ? sz_caller : enrol_caller();
  if (!caller)
    return false;
  if (caller->polls && SZ_CALLS[call].kind == SZ_KIND_LIFE)
    trace_polls(caller, false);
  caller->event_count = 0;
  caller->entered_ns = sz_ticks_ns();
  return true;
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

void sz_end_call(enum sz_mpi_call call) {
  enum sz_call_kind kind = SZ_CALLS[call].kind;
  struct sz_caller *caller = sz_caller;
  /* The first of these calls and the last lie outside the logged time. */
  if (kind == SZ_KIND_LIFE && !(caller && caller->entered_ns))
    return;
  int64_t end_ns = sz_ticks_ns();
  int64_t time_ns = end_ns - caller->entered_ns;
  int64_t bytes = 0;
  sz_lock();
  if (kind == SZ_KIND_POLL && caller->event_count == 0) {
    add_poll(caller, call, end_ns);
  } else {
    bool ends_wait = (kind == SZ_KIND_WAIT || kind == SZ_KIND_POLL) && caller->event_count > 0;
    int64_t waited_ns = ends_wait ? caller->polling_ns : 0;
    if (caller->polls)
      trace_polls(caller, ends_wait);
    bytes = count_events(caller->events.memory, caller->event_count, waited_ns + time_ns);
    if (sz_is_tracing())
      trace_events(caller, call, end_ns);
  }
  add(&sz_recorder.record->calls[call], 1, bytes, time_ns);
  sz_unlock();
  caller->entered_ns = 0;
  caller->mpi_ns += time_ns;
}
