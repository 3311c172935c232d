#include "memory/interrupts.h"

#include "common/fail.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define INTERRUPT (SIGRTMAX - 3)

enum timer { BY_WALL, BY_PROCESSOR, TIMERS };

/* A timer of processor time fires at the kernel's ticks. */
static const double LONGEST_TICK_S = 10e-3;
static const double SHORTEST_DELAY_S = 20e-6, LONGEST_DELAY_S = 1e3;

/* Other threads count once they have worked so long. A running one stops within the second time. */
static const double LEAST_HELP_S = 1e-3;
static const struct timespec STOPPING = {.tv_nsec = 100000};

static void (*on_interrupt)(void);
static timer_t timers[TIMERS];
static long own_thread;
static atomic_int is_holding;
static double interrupted_s, entered_s = NAN;

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double own_s(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

static bool has_helpers(void) {
  return read_clock(CLOCK_PROCESS_CPUTIME_ID) - own_s() > LEAST_HELP_S;
}

double sz_interrupted_s(void) {
  return interrupted_s + (isnan(entered_s) ? 0 : own_s() - entered_s);
}

double sz_uninterrupted_s(void) {
  return read_clock(CLOCK_PROCESS_CPUTIME_ID) - sz_interrupted_s();
}

static void on_signal(int signal) {
  (void)signal;
  int programs_errno = errno;
  if (syscall(SYS_gettid) == own_thread) {
    entered_s = own_s();
    on_interrupt();
    if (atomic_exchange(&is_holding, 0))
      syscall(SYS_futex, &is_holding, FUTEX_WAKE_PRIVATE, INT_MAX);
    interrupted_s = sz_interrupted_s();
    entered_s = NAN;
  } else {
    while (is_holding)
      syscall(SYS_futex, &is_holding, FUTEX_WAIT_PRIVATE, 1, NULL);
  }
  errno = programs_errno;
}

void sz_interrupts_open(void (*handler)(void)) {
  on_interrupt = handler;
  own_thread = syscall(SYS_gettid);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = INTERRUPT};
  event._sigev_un._tid = (pid_t)own_thread;
  sigaction(INTERRUPT, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
  if (timer_create(CLOCK_MONOTONIC, &event, &timers[BY_WALL]) != 0 ||
      timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timers[BY_PROCESSOR]) != 0)
    sz_fail("cannot start the timers that probe memory traffic: give --without memory");
}

/* A rank may sleep while its threads work, so those need the wall's timer too. */
void sz_interrupt_in(double delay_s, bool is_exact) {
  long nanoseconds = lround(1e9 * fmin(fmax(delay_s, SHORTEST_DELAY_S), LONGEST_DELAY_S));
  struct itimerspec once = {.it_value = {nanoseconds / 1000000000, nanoseconds % 1000000000}};
  bool is_by_wall = (is_exact && delay_s < LONGEST_TICK_S) || has_helpers();
  timer_settime(timers[is_by_wall ? BY_PROCESSOR : BY_WALL], 0, &(struct itimerspec){0}, NULL);
  timer_settime(timers[is_by_wall ? BY_WALL : BY_PROCESSOR], 0, &once, NULL);
}

void sz_interrupts_hold_threads(void) {
  if (!has_helpers() || atomic_exchange(&is_holding, 1))
    return;
  int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  _Alignas(struct dirent64) char entries[4096];
  for (long bytes = 0; (bytes = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
    for (long at = 0; at < bytes;) {
      const struct dirent64 *entry = (const void *)(entries + at);
      long thread = strtol(entry->d_name, NULL, 10);
      if (thread > 0 && thread != own_thread)
        syscall(SYS_tgkill, getpid(), thread, INTERRUPT);
      at += entry->d_reclen;
    }
  close(folder);
  syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &STOPPING, NULL);
}
