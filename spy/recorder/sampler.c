/* A thread in each rank that keeps the record's memory, CPU and load figures fresh. SIGKILL gives
 * no notice, so what it last wrote is what remains. */
#include "spy/recorder/recorder.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  TICK_NS = 10000000,
  GROWING_TICK_NS = 1000000,  /* while the resident size sets new records */
  FOLDED_TICK_NS = 200000000, /* each tick interrupts whichever rank has the core */
  THREADS_PERIOD_NS = 40000000,
  PUBLISH_PERIOD_NS = 1000000000,
  COST_RATIO = 200,  /* many threads are sampled less often, to stay at this share of a core */
  WAIT_NS = 1000000, /* a call that has lasted this long is taken to wait, not to copy */
  STACK_BYTES = 1 << 18,
};

static pthread_mutex_t sampling = PTHREAD_MUTEX_INITIALIZER;

static int64_t mpi_ns(const struct sz_caller *caller, int64_t now_ns) {
  int64_t finished_ns = caller->mpi_ns;
  int64_t entered_ns = caller->entered_ns;
  return finished_ns + (entered_ns && entered_ns < now_ns ? now_ns - entered_ns : 0);
}

/* Polls between pieces of real work are no waiting: they take a small share of the time. */
static bool waits_for_mpi(const struct sz_caller *caller, int64_t now_ns) {
  int64_t entered_ns = caller->entered_ns;
  int64_t since_ns = caller->polling_since_ns;
  int64_t polled_ns = caller->polling_until_ns - since_ns;
  if (entered_ns && now_ns - entered_ns > WAIT_NS)
    return true;
  return since_ns && polled_ns > WAIT_NS && 4 * caller->polling_ns > polled_ns &&
         now_ns - caller->polling_until_ns < TICK_NS;
}

static void update_total(void) {
  struct sz_load *total = &sz_recorder.record->total;
  if (!sz_recorder.is_logging)
    return;
  total->time_ns = sz_ticks_ns();
  for (int i = 0; i < sz_recorder.caller_count; i++) {
    int64_t time_ns = mpi_ns(&sz_recorder.callers[i], total->time_ns);
    if (time_ns > total->mpi_ns)
      total->mpi_ns = time_ns;
  }
}

void sz_sample_load(void) {
  pthread_mutex_lock(&sampling);
  update_total();
  sz_book_load();
  pthread_mutex_unlock(&sampling);
}

/* Returns the number of living threads. */
static int sample_threads(bool is_sampler) {
  struct sz_usage *usage = &sz_recorder.record->usage;
  int own_id = (int)syscall(SYS_gettid);
  int living = 0;
  pthread_mutex_lock(&sampling);
  sz_usage_sample(usage, SZ_SELF);
  int64_t now_ns = sz_ticks_ns();
  for (int i = 0; i < usage->process.thread_count; i++) {
    struct sz_thread *thread = &usage->threads[i];
    living += thread->is_alive;
    if (is_sampler && thread->id == own_id)
      thread->role = SZ_SPY_THREAD;
    thread->waits_for_mpi = false;
    for (int j = 0; j < sz_recorder.caller_count && sz_recorder.is_logging; j++)
      if (sz_recorder.callers[j].id == thread->id) {
        thread->mpi_s = (double)mpi_ns(&sz_recorder.callers[j], now_ns) * 1e-9;
        thread->waits_for_mpi = waits_for_mpi(&sz_recorder.callers[j], now_ns);
      }
  }
  if (is_sampler)
    sz_usage_tally(usage);
  pthread_mutex_unlock(&sampling);
  return living;
}

void sz_sample_now(void) {
  sz_sample_load();
  sample_threads(false);
}

/* Reads /proc only after page faults, without which the resident size cannot have grown. */
static bool sample_growth(long *faults) {
  struct sz_memory *memory = &sz_recorder.record->usage.process.memory;
  int64_t before_bytes = memory->rss_max_bytes;
  struct rusage counts;
  getrusage(RUSAGE_SELF, &counts);
  if (counts.ru_minflt + counts.ru_majflt != *faults)
    sz_memory_sample(memory, SZ_SELF);
  *faults = counts.ru_minflt + counts.ru_majflt;
  return memory->rss_max_bytes > before_bytes + (1 << 18);
}

static void *run_sampler(void *unused) {
  long faults = 0;
  int64_t threads_due_ns = 0;
  int64_t publish_due_ns = PUBLISH_PERIOD_NS;
  int64_t growing_until_ns = 0;
  bool is_watched = getenv(SZ_LIVE_VARIABLE);
  pthread_setname_np(pthread_self(), "smpi-zoo-spy");
  for (;;) {
    int64_t now_ns = sz_wall_ns();
    if (sample_growth(&faults))
      growing_until_ns = now_ns + TICK_NS;
    sz_sample_load();
    if (now_ns >= threads_due_ns) {
      int64_t start_ns = sz_clock_ns(CLOCK_THREAD_CPUTIME_ID);
      if (sample_threads(true) <= 1 && !sz_recorder.is_logging)
        return unused; /* or a program that ends by pthread_exit would never end */
      int64_t pause_ns = COST_RATIO * (sz_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
      threads_due_ns = now_ns + (pause_ns > THREADS_PERIOD_NS ? pause_ns : THREADS_PERIOD_NS);
    }
    if (is_watched && now_ns >= publish_due_ns) {
      sz_record_publish();
      publish_due_ns = now_ns + PUBLISH_PERIOD_NS;
    }
    long tick_ns = now_ns < growing_until_ns ? GROWING_TICK_NS : TICK_NS;
    nanosleep(&(struct timespec){.tv_nsec = sz_ticks.held_ns ? FOLDED_TICK_NS : tick_ns}, NULL);
  }
}

void sz_sampler_start(void) {
  sz_recorder.load_period_ns = TICK_NS;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before); /* the program's signals stay its own */
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_t thread;
  /* The stack also holds the program's thread-local data, which may not fit in a small one. */
  if (pthread_create(&thread, &attributes, run_sampler, NULL) == 0 ||
      pthread_create(&thread, NULL, run_sampler, NULL) == 0)
    pthread_detach(thread);
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
