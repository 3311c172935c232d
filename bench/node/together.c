#include "node/together.h"

#include "common/fail.h"
#include "core/clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct worker {
  pthread_t thread;
  const struct sz_node_work *work;
  atomic_int *unready;
  int core;
  double duration_s;
};

static void *run_worker(void *subject) {
  struct worker *worker = subject;
  const struct sz_node_work *work = worker->work;
  if (work->prepare)
    work->prepare(work->subject, worker->core);
  atomic_fetch_sub(worker->unready, 1);
  while (atomic_load(worker->unready) > 0)
    sched_yield(); /* the thread that starts the others needs one of these cores */
  double start = sz_now();
  work->work(work->subject, worker->core);
  worker->duration_s = sz_now() - start;
  return NULL;
}

static void start_worker(struct worker *worker, const cpu_set_t *threads) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setaffinity_np(&attributes, sizeof *threads, threads);
  int error = pthread_create(&worker->thread, &attributes, run_worker, worker);
  if (error)
    sz_fail("cannot start a thread on core %d: %s", worker->core, strerror(error));
  pthread_attr_destroy(&attributes);
}

void sz_node_time(const struct sz_node_cores *node, int count, struct sz_node_work work,
                  double *durations_s) {
  struct worker *workers = sz_allocate((size_t)count, sizeof *workers);
  atomic_int unready = count;
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous); /* signals are for the rank's own thread */
  for (int i = 0; i < count; i++) {
    workers[i] = (struct worker){.work = &work, .unready = &unready, .core = i};
    start_worker(&workers[i], &node->cores[i].threads);
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  for (int i = 0; i < count; i++) {
    pthread_join(workers[i].thread, NULL);
    durations_s[i] = workers[i].duration_s;
  }
  free(workers);
}
