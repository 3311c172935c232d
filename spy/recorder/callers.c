/* The threads that call MPI, and the clock at the start and end of each call. */
#include "spy/recorder/recorder.h"

#include <sys/syscall.h>
#include <unistd.h>

static pthread_key_t thread_end;

static void release_caller(void *place) {
  struct sz_caller *caller = place;
  pthread_mutex_lock(&sz_recorder.lock);
  if (caller->polls && sz_recorder.is_logging && sz_recorder.is_threaded)
    sz_book_polls(caller, false);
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
    sz_book_polls(caller, false);
  caller->event_count = 0;
  caller->entered_ns = sz_ticks_ns();
  return true;
}

void sz_end_call(enum sz_mpi_call call) {
  struct sz_caller *caller = sz_caller;
  /* The first of these calls and the last lie outside the logged time. */
  if (SZ_CALLS[call].kind != SZ_KIND_LIFE || (caller && caller->entered_ns))
    sz_book_call(caller, call, sz_ticks_ns());
}
