/* A folded run has more ranks than cores. So a rank's clock counts only the time that it would take
 * on a core of its own, and a rank that waits in MPI gives up its core.
 *
 * Libraries wait by spinning, each in a loop of its own. A timer therefore interrupts any call that
 * lasts, and its handler pauses. It runs only inside MPI, so the program never sees the signal. */
#include "spy/recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  SHORTEST_TURN_NS = 50000, /* in a virtual machine, the interrupt alone takes half of this */
  LONGEST_TURN_NS = 1000000,
  /* Each turn of a call is longer by this, so that a system call that restarts ends at last. */
  TURN_STEP_NS = 500,
  SHORTEST_PAUSE_NS = 50000,
  LONGEST_PAUSE_NS = 10000000,
  LATE_NS = 300000, /* a pause that ends so much too late had to wait for the core */
  SLICE_NS = 50000000,
};

/* The program's own timers and its libraries count up from SIGRTMIN. */
#define TURN_SIGNAL (SIGRTMAX - 3)

struct thread_reading {
  int64_t wall_ns, cpu_ns, process_cpu_ns, queued_ns;
  long sleeps;
};

static SZ_THREAD_LOCAL struct {
  bool is_open;
  timer_t timer;
  int statistics;           /* the scheduler's, of this thread */
  volatile int64_t turn_ns; /* 0 outside MPI */
  int64_t turns, pause_ns;
  int64_t clock_ns, entered_cpu_ns, polled_ns;
  struct thread_reading left; /* MPI */
} own;

static pthread_key_t folded_thread_end;

static int64_t within(int64_t value, int64_t least, int64_t most) {
  return value < least ? least : value > most ? most : value;
}

static struct timespec as_timespec(int64_t time_ns) {
  return (struct timespec){time_ns / 1000000000, time_ns % 1000000000};
}

static void set_turn(int64_t turn_ns) {
  own.turn_ns = turn_ns;
  timer_settime(own.timer, 0, &(struct itimerspec){.it_value = as_timespec(turn_ns)}, NULL);
}

/* Yielding would not do, since a fair scheduler gives a rank that yields its share all the same.
 * Pauses grow while others want the core, and shrink while it idles. Returns whether they did. */
static bool give_up_core(void) {
  struct timespec pause = as_timespec(own.pause_ns);
  int64_t due_ns = sz_clock_ns(CLOCK_MONOTONIC) + own.pause_ns;
  nanosleep(&pause, NULL);
  bool is_wanted = sz_clock_ns(CLOCK_MONOTONIC) - due_ns > LATE_NS;
  own.pause_ns = within(is_wanted ? own.pause_ns * 3 / 2 : own.pause_ns / 2, SHORTEST_PAUSE_NS,
                        LONGEST_PAUSE_NS);
  return is_wanted;
}

/* The call may be copying, not waiting, so it gets more of a core that nobody else wants. */
static void end_turn(int number) {
  (void)number;
  int saved_errno = errno;
  if (own.turn_ns) {
    int64_t least_ns = SHORTEST_TURN_NS + TURN_STEP_NS * own.turns++;
    set_turn(give_up_core() ? least_ns
                            : within(2 * own.turn_ns, least_ns, least_ns + LONGEST_TURN_NS));
  }
  errno = saved_errno;
}

/* Setting a timer costs more than these calls. */
static bool never_waits(enum sz_mpi_call call) {
  const struct sz_call_description *about = &SZ_CALLS[call];
  return about->kind == SZ_KIND_POLL ||
         (about->kind == SZ_KIND_POINT && about->name[strlen("MPI_")] == 'I');
}

/* A rank that loses its core loses its caches too, so it asks to keep it until it waits. Linux
 * before 6.12 ignores the slice. */
static void ask_for_long_slices(void) {
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime_ns, deadline_ns, period_ns;
  } wish = {sizeof wish, SCHED_BATCH, .nice = getpriority(PRIO_PROCESS, 0), .runtime_ns = SLICE_NS};
  syscall(SYS_sched_setattr, 0, &wish, 0);
}

static void close_thread(void *unused) {
  (void)unused;
  timer_delete(own.timer);
  close(own.statistics);
}

static void open_thread(void) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TURN_SIGNAL};
  event._sigev_un._tid = (int)syscall(SYS_gettid);
  if (timer_create(CLOCK_MONOTONIC, &event, &own.timer) != 0) {
    perror("smpi-zoo spy: cannot fold without a timer");
    _exit(EXIT_FAILURE);
  }
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, TURN_SIGNAL);
  pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
  own.statistics = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  own.pause_ns = SHORTEST_PAUSE_NS;
  own.is_open = true;
  pthread_setspecific(folded_thread_end, &own);
  ask_for_long_slices();
}

/* The time that this thread was ready to run and had no core; -1 if the kernel does not count it.
 */
static int64_t queued_ns(void) {
  char text[80] = "";
  const char *second =
      pread(own.statistics, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
  return second && *text != '0' ? strtoll(second, NULL, 10) : -1;
}

static long sleeps(void) {
  struct rusage counts;
  getrusage(RUSAGE_THREAD, &counts);
  return counts.ru_nvcsw;
}

static int worker_count(void) {
  const struct sz_usage *usage = &sz_recorder.record->usage;
  int count = 0;
  for (int i = 0; i < usage->process.thread_count; i++)
    count += usage->threads[i].role == SZ_PROGRAM_THREAD && usage->threads[i].is_alive &&
             usage->threads[i].cpu_s > 0;
  return count;
}

/* A thread that slept has waited for files or for the clock, which takes as long without folding;
 * or for its workers, which would have had a core each. */
static int64_t with_sleep_ns(int64_t wall_ns, int64_t cpu_ns) {
  int workers = worker_count();
  if (workers) {
    int64_t all_ns = sz_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - own.left.process_cpu_ns;
    int64_t each_ns = (all_ns - cpu_ns) / workers;
    return each_ns > cpu_ns ? each_ns : cpu_ns;
  }
  return own.left.queued_ns < 0 ? cpu_ns : wall_ns - (queued_ns() - own.left.queued_ns);
}

/* The wall clock is the finer one, and is the shorter unless the thread lost its core. */
static int64_t computed_ns(void) {
  int64_t wall_ns = sz_wall_ns() - own.left.wall_ns;
  int64_t cpu_ns = sz_clock_ns(CLOCK_THREAD_CPUTIME_ID) - own.left.cpu_ns;
  if (wall_ns <= cpu_ns)
    return wall_ns;
  int64_t time_ns = sleeps() == own.left.sleeps ? cpu_ns : with_sleep_ns(wall_ns, cpu_ns);
  return time_ns > cpu_ns ? time_ns : cpu_ns;
}

/* Threads that take turns in MPI share the rank's clock, and may have computed side by side. */
static void advance(int64_t time_ns) {
  own.clock_ns += time_ns;
  sz_lock();
  if (own.clock_ns <= sz_ticks.held_ns)
    own.clock_ns = sz_ticks.held_ns + 1;
  sz_ticks.held_ns = own.clock_ns;
  sz_unlock();
}

static bool begin_folded_call(enum sz_mpi_call call) {
  if (sz_recorder.is_logging)
    advance(own.is_open ? computed_ns() : 0);
  if (!sz_begin_call(call))
    return false;
  if (!own.is_open)
    open_thread();
  own.turns = 0;
  if (!never_waits(call))
    set_turn(SHORTEST_TURN_NS);
  own.entered_cpu_ns = sz_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  own.left.wall_ns = sz_wall_ns();
  return true;
}

/* A program that polls waits in a loop of its own. */
static void pause_between_polls(int64_t time_ns) {
  own.polled_ns = sz_caller && sz_caller->polls ? own.polled_ns + time_ns : 0;
  if (own.polled_ns > SHORTEST_TURN_NS) {
    own.polled_ns = 0;
    give_up_core();
  }
}

static void end_folded_call(enum sz_mpi_call call) {
  int64_t wall_ns = sz_wall_ns() - own.left.wall_ns;
  int64_t cpu_ns = sz_clock_ns(CLOCK_THREAD_CPUTIME_ID) - own.entered_cpu_ns;
  if (own.turn_ns)
    set_turn(0);
  if (sz_caller && sz_caller->entered_ns)
    advance(wall_ns < cpu_ns ? wall_ns : cpu_ns);
  sz_end_call(call);
  pause_between_polls(cpu_ns);
  own.left.sleeps = sleeps();
  own.left.queued_ns = queued_ns();
  own.left.process_cpu_ns = sz_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  own.left.cpu_ns = sz_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  own.left.wall_ns = sz_wall_ns();
}

void sz_fold(struct sz_hooks *hooks) {
  pthread_key_create(&folded_thread_end, close_thread);
  sigaction(TURN_SIGNAL, &(struct sigaction){.sa_handler = end_turn, .sa_flags = SA_RESTART}, NULL);
  sz_ticks.held_ns = 1;
  hooks->begin = begin_folded_call;
  hooks->end = end_folded_call;
}
