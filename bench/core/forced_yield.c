#include "core/forced_yield.h"

#include "common/fail.h"
#include "common/simulated.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#if SZ_SIMULATED
void sz_forced_yield_start(void) {}
void sz_forced_yield_stop(void) {}
#else
enum { PERIOD_NS = 50000 };

/* Not SIGRTMAX: qemu-user has no host signal left for the highest ones. */
#define YIELD_SIGNAL (SIGRTMIN + 8)

static timer_t timer;

/* The timer is set again only once the core is back, so a waiting rank is not woken for nothing. */
static void set_timer(void) {
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = PERIOD_NS}, NULL);
}

static void yield(int number) {
  (void)number;
  int saved = errno;
  sched_yield();
  set_timer();
  errno = saved;
}

void sz_forced_yield_start(void) {
  sigaction(YIELD_SIGNAL, &(struct sigaction){.sa_handler = yield, .sa_flags = SA_RESTART}, NULL);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = YIELD_SIGNAL};
  event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
    sz_fail("cannot create a timer: %s", strerror(errno));
  set_timer();
}

void sz_forced_yield_stop(void) {
  signal(YIELD_SIGNAL, SIG_IGN);
  timer_delete(timer);
}
#endif
