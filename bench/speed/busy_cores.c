#include "speed/busy_cores.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/machine.h"
#include "speed/kernel.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* More than a core's share of any last-level cache. */
enum { STREAMED_BYTES = 16 << 20, STRIDE_BYTES = 64, CHUNK_BYTES = 1 << 18 };

static pthread_t *threads;
static int thread_count;
static atomic_bool must_stop;

static void *compute(void *unused) {
  sz_unbind(); /* the threads are meant for the job's other cores */
  /* A rank that wakes up for jumbo gets its core back at once. */
  sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
  char *memory = sz_allocate(STREAMED_BYTES, 1);
  for (size_t chunk = 0; !must_stop; chunk = (chunk + CHUNK_BYTES) % STREAMED_BYTES) {
    sz_kernel_time();
    for (size_t i = 0; i < CHUNK_BYTES; i += STRIDE_BYTES)
      ((volatile char *)memory)[chunk + i]++;
  }
  free(memory);
  return unused;
}

static int wanted_threads(const struct sz_run *run) {
  const struct sz_world *world = &run->world;
  for (int rank = 0; rank < world->rank; rank++)
    if (sz_world_share_machine(world, rank, world->rank))
      return 0;
  if (run->options.busy_cores != SZ_ALL_SPARE_CORES)
    return run->options.busy_cores;
  int measuring = world->rank == 0 && sz_world_share_machine(world, 0, 1) ? 2 : 1;
  cpu_set_t allowed = sz_cores_of_job();
  int spare = sz_count_cores(&allowed) - measuring;
  return spare > 0 ? spare : 0;
}

void sz_busy_cores_start(struct sz_run *run) {
  if (run->options.busy_cores == 0 || SZ_SIMULATED)
    return;
  thread_count = wanted_threads(run);
  threads = sz_allocate((size_t)thread_count, sizeof *threads);
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous); /* signals are for the measuring thread */
  for (int i = 0; i < thread_count; i++) {
    int error = pthread_create(&threads[i], NULL, compute, NULL);
    if (error)
      sz_fail("--busy-cores: cannot start thread %d: %s", i + 1, strerror(error));
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  if (run->world.rank != 0)
    return;
  sz_metadata_set(&run->metadata, "Busy-Cores", "%d", thread_count);
  if (thread_count == 0)
    sz_metadata_warn(&run->metadata, "no_spare_core",
                     "--busy-cores: the measuring ranks leave no core to spare");
}

void sz_busy_cores_stop(void) {
  must_stop = true;
  for (int i = 0; i < thread_count; i++)
    pthread_join(threads[i], NULL);
  free(threads);
}
