/* The recorder, built once for each MPI library. A wrapper makes the real call, then notes what it
 * did as events; when the call ends, the events are counted and traced. */
#ifndef SZ_SPY_RECORDER_H
#define SZ_SPY_RECORDER_H

#include "common/handle_table.h"
#include "spy/hooks.h"
#include "spy/record.h"
#include "spy/recorder/ticks.h"

#include <pthread.h>

/* For functions that take an event by value: copying one that was just built stalls the core. */
#define SZ_INLINE inline __attribute__((always_inline))

/* A thread that calls MPI. The sampler reads the volatile fields while it runs. */
struct sz_caller {
  volatile int id;             /* 0 once the thread has ended, and its place is free */
  volatile int64_t entered_ns; /* 0 outside MPI */
  volatile int64_t mpi_ns;
  volatile int64_t polling_since_ns; /* 0 unless its last calls found nothing */
  volatile int64_t polling_until_ns;
  volatile int64_t polling_ns;
  int32_t polls;
  uint16_t polling_call;
  uint16_t number;
  size_t event_count;
  struct sz_scratch {
    void *memory;
    size_t bytes;
  } events, handles, statuses, ranks;
};

struct sz_recorder_state {
  const sz_function *real;
  struct sz_record *record;
  struct sz_peer **peers;   /* by world rank, into the record; NULL until it is met */
  volatile bool is_logging; /* while the world or a session is open */
  bool is_threaded;
  pthread_mutex_t lock; /* over the record, the trace and the tables of handles */
  volatile int caller_count;
  struct sz_handle_table communicators, generations, requests, matched_messages, windows;
  struct sz_communicator *last_communicator;
  uint32_t last_request;
  int32_t last_window;
  int64_t load_period_ns;
  struct sz_caller callers[SZ_MOST_THREADS];
};

#ifdef SZ_TRANSCRIBING /* one thread records many ranks, in turns: see transcript.h */
extern struct sz_recorder_state *sz_recorder_in_turn;
#define sz_recorder (*sz_recorder_in_turn)
extern struct sz_caller *sz_caller;

static inline void sz_give_turn(struct sz_recorder_state *recorder) {
  sz_recorder_in_turn = recorder;
  sz_caller = recorder->callers;
}
#else
extern struct sz_recorder_state sz_recorder;
extern SZ_THREAD_LOCAL struct sz_caller *sz_caller;
#endif

static inline void sz_lock(void) {
  if (sz_recorder.is_threaded)
    pthread_mutex_lock(&sz_recorder.lock);
}

static inline void sz_unlock(void) {
  if (sz_recorder.is_threaded)
    pthread_mutex_unlock(&sz_recorder.lock);
}

void sz_count_unlogged(void);
void *sz_grow_scratch(struct sz_scratch *scratch, size_t bytes);

/* At least this much memory, with its contents kept; NULL if there is none. */
static inline void *sz_reserve(struct sz_scratch *scratch, size_t bytes) {
  return bytes <= scratch->bytes ? scratch->memory : sz_grow_scratch(scratch, bytes);
}

/* Adds an event to the call under way. Gives its place until the next one; NULL means no memory. */
static SZ_INLINE struct sz_event *sz_note(struct sz_event event) {
  struct sz_caller *caller = sz_caller;
  struct sz_event *events = sz_reserve(&caller->events, (caller->event_count + 1) * sizeof event);
  if (!events)
    return NULL;
  events[caller->event_count] = event;
  return &events[caller->event_count++];
}

/* Adds an event that has only an action. */
static inline void sz_note_bare(enum sz_action action) {
  sz_note((struct sz_event){.action = (uint16_t)action, .peer = SZ_NO_PEER});
}

static inline bool sz_is_tracing(void) { return sz_recorder.record->trace_state == SZ_TRACE_WHOLE; }

/* callers.c */
bool sz_begin_call(enum sz_mpi_call call);
void sz_end_call(enum sz_mpi_call call);

/* booking.c. A call is booked with the events that were noted since the caller entered it. */
void sz_book_call(struct sz_caller *caller, enum sz_mpi_call call, int64_t end_ns);
void sz_book_polls(struct sz_caller *caller, bool ends_wait);
void sz_book_load(void); /* from the record's total */
void sz_book_beginning(void);

/* files.c. Without a log, these warn once and the program goes on. */
struct sz_record *sz_record_create(int rank, int ranks);
struct sz_peer *sz_record_meet(int rank);
void sz_record_publish(void); /* to readers on other hosts */
void sz_trace_append(const struct sz_event *event);
void sz_trace_trim(void); /* to its events; it may still go on */

/* fold.c. Puts its own start and end of a call in the place of those two. */
void sz_fold(struct sz_hooks *hooks);

/* sampler.c */
void sz_sampler_start(void);
void sz_sample_now(void);
void sz_sample_load(void);

#endif
