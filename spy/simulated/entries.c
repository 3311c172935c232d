/* The recorder inside SimGrid. The runtime leads each MPI call of the program to its entry here,
 * and so through the wrapper that records it on a real machine. Arguments are handed on as words,
 * as in preload/entries.c. */
#include "common/fail.h"
#include "common/recording.h"
#include "spy/recorder/transcript.h"
#include "spy/recorder/wrappers.h"

#include <math.h>
#include <stdlib.h>

static const struct sz_recording *runtime;
static sz_function served[SZ_CALL_COUNT], turn_keepers[SZ_CALL_COUNT];
static struct sz_recorder_state **recorders;

static int64_t simulated_ns(void) { return llround(runtime->now_s() * 1e9); }

static int64_t own_ns(void) { return simulated_ns() - sz_recorder.record->origin_epoch_ns; }

static void start(int rank, int ranks, const char *host) {
  if (!recorders) {
    recorders = sz_allocate((size_t)ranks, sizeof(struct sz_recorder_state *));
    PMPI_Comm_group(MPI_COMM_WORLD, &sz_world_group);
  }
  sz_transcript_open(getenv(SZ_TRANSCRIPT_VARIABLE), rank, ranks, host, simulated_ns());
  sz_recorder.real = turn_keepers;
  recorders[rank] = sz_recorder_in_turn;
}

static void stop(int rank) {
  sz_give_turn(recorders[rank]);
  sz_transcript_close(own_ns());
}

/* False if the call is MPI's own. */
static bool begin(void) {
  int rank = runtime->pause();
  if (rank < 0)
    return false;
  sz_give_turn(recorders[rank]);
  sz_transcript_begin_call(own_ns());
  return true;
}

static void end(enum sz_mpi_call call) {
  struct sz_event *events = sz_caller->events.memory;
  uint16_t send_flags = (uint16_t)runtime->take_send_flags();
  for (size_t i = 0; i < sz_caller->event_count; i++)
    if (events[i].action == SZ_EVENT_SEND)
      events[i].flags |= send_flags;
    else if (events[i].action == SZ_EVENT_DERIVE)
      events[i].flags |= SZ_FLAG_SIMULATED;
  sz_transcript_end_call(call, own_ns());
  runtime->resume();
}

/* Other ranks have their turns while the real call waits. The wrapper is NULL for a call that is
 * only timed. */
#define ENTRY(name, arity, kind)                                                                   \
  extern void wrapper_of_##name(void) __asm__("sz_wrap_" #name) __attribute__((weak));             \
  static int keep_turn_in_##name(SZ_LIST_##arity(SZ_WORD_PARAMETER)) {                             \
    struct sz_recorder_state *own = sz_recorder_in_turn;                                           \
    int result = SZ_FORWARD(served[SZ_##name], arity);                                             \
    sz_give_turn(own);                                                                             \
    return result;                                                                                 \
  }                                                                                                \
  static int enter_##name(SZ_LIST_##arity(SZ_WORD_PARAMETER)) {                                    \
    if (!begin())                                                                                  \
      return SZ_FORWARD(served[SZ_##name], arity);                                                 \
    int result =                                                                                   \
        SZ_FORWARD(wrapper_of_##name ? wrapper_of_##name : turn_keepers[SZ_##name], arity);        \
    end(SZ_##name);                                                                                \
    return result;                                                                                 \
  }

SZ_CALLS_BY_ORIGIN(ENTRY, ENTRY, SZ_NOTHING, SZ_NOTHING)

#define RELINK(name, arity, kind)                                                                  \
  turn_keepers[SZ_##name] = (sz_function)keep_turn_in_##name;                                      \
  relink(SZ_##name, enter_##name);

static void relink(enum sz_mpi_call call, const void *entry) {
  if (SZ_CALLS[call].kind != SZ_KIND_LIFE)
    served[call] = (sz_function)runtime->relink_call(SZ_CALLS[call].name, entry);
}

void sz_recording_attach(struct sz_recording *recording) {
  runtime = recording;
  recording->start = start;
  recording->stop = stop;
  SZ_CALLS_BY_ORIGIN(RELINK, RELINK, SZ_NOTHING, SZ_NOTHING)
}
