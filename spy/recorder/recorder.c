#include "spy/recorder/recorder.h"

#include <stdlib.h>

#ifdef SZ_TRANSCRIBING
struct sz_recorder_state *sz_recorder_in_turn;
struct sz_caller *sz_caller;
#else
struct sz_recorder_state sz_recorder = {.lock = PTHREAD_MUTEX_INITIALIZER};
SZ_THREAD_LOCAL struct sz_caller *sz_caller;
#endif

void sz_count_unlogged(void) {
  __atomic_fetch_add(&sz_recorder.record->unlogged, 1, __ATOMIC_RELAXED);
}

void *sz_grow_scratch(struct sz_scratch *scratch, size_t bytes) {
  void *memory = realloc(scratch->memory, 2 * bytes);
  if (memory)
    *scratch = (struct sz_scratch){memory, 2 * bytes};
  else
    sz_count_unlogged();
  return memory;
}
