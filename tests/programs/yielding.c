/* Preloaded into MPICH on UCX, it gives the core away at each poll that finds nothing. More ranks
 * than cores then run a hundred times faster. */
#include <dlfcn.h>
#include <sched.h>

unsigned ucp_worker_progress(void *worker) {
  static unsigned (*progress)(void *);
  if (!progress)
    progress = (unsigned (*)(void *))dlsym(RTLD_NEXT, "ucp_worker_progress");
  unsigned events = progress(worker);
  if (events == 0)
    sched_yield();
  return events;
}
