#include "memory/traffic.h"

#include "common/fail.h"
#include "common/parameters.h"
#include "memory/pages.h"
#include "memory/places.h"
#include "memory/probe.h"
#include "memory/sites.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Probes take this part of the simulation's time. One for a new site need not wait for its turn,
 * unless they have already taken the second part. */
static const double USUAL_PART = 0.08, MOST_PART = 0.14;
static const double FREE_S = 0.01;

/* A probe begins after this long without new pages: a program that fills its arrays for the first
 * time waits for the kernel, and would spend the probes on that. */
static const double QUIET_S = 300e-6;
static const double MOST_QUIET_BYTES_PER_S = 1e8;

/* Without probes: the part of a triad's traffic that the median code of SPEChpc has. */
static const double ASSUMED_PART = 1.0 / 3;

static struct interval {
  struct sz_site *site; /* NULL if the bytes were declared */
  double duration_s, declared_bytes;
  long last_probe;
} * intervals;

/* The handler only acts while a rank computes, and nothing else changes this meanwhile. */
static struct {
  enum { OFF, UNABLE, WAITING, WATCHING, PROBING, FINISHED } state;
  timer_t timer;
  double opened_s, spent_s, spent_in_interval_s;
  double peak_bytes, watched_from_s;
  long count;
  struct sz_probe probe;
  double cache_bytes;
  double computed_s, resumed_s; /* since the probe began, without the time that is running */
  double booked_s;              /* of computed_s, what no site is to get any more */
} probing;

static _Thread_local const struct sz_rank *volatile computing;
static volatile sig_atomic_t was_missed;

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double used_s(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

static double most_bytes_per_s(void) { return sz_parameters->memory.simulator_bytes_per_s; }

static void ring_in(double delay_s) {
  long nanoseconds = lround(1e9 * fmin(fmax(delay_s, 20e-6), 1e3));
  struct itimerspec once = {.it_value = {nanoseconds / 1000000000, nanoseconds % 1000000000}};
  timer_settime(probing.timer, 0, &once, NULL);
}

/* How long the simulation must go on until probes have taken no more than this part of it. */
static double overdrawn_s(double part) {
  return (probing.spent_s - FREE_S) / part - (used_s() - probing.opened_s);
}

/* At scattered times, so that the probes do not keep step with the program's loop. */
static void await_turn(void) {
  double scatter = fmod((double)probing.count * 0.618034, 1);
  double usual_s = probing.count ? probing.spent_s / (double)probing.count / USUAL_PART : 0;
  probing.state = WAITING;
  ring_in(fmax(overdrawn_s(USUAL_PART), 0) + scatter * usual_s / 2);
}

static void add_cache(const struct sz_rank *rank) {
  if (intervals[rank->number].last_probe != probing.count)
    probing.cache_bytes += sz_parameters->memory.cache_bytes / sz_domain_of(rank)->rank_count *
                           fmax(sz_parameters->threads.per_rank / sz_parameters->memory.cores_per_domain, 1);
  intervals[rank->number].last_probe = probing.count;
}

static void begin_probe(const struct sz_rank *rank) {
  if (!sz_pages_forget()) {
    probing.state = UNABLE;
    return;
  }
  probing.count++;
  probing.cache_bytes = probing.computed_s = probing.booked_s = 0;
  add_cache(rank);
  sz_sites_open_window();
  probing.probe = sz_probe_begin(probing.cache_bytes, most_bytes_per_s());
  probing.state = PROBING;
  ring_in(probing.probe.due_s);
}

static void watch(const struct sz_rank *rank, double now_s) {
  double grown_bytes = sz_pages_peak_bytes() - probing.peak_bytes;
  bool was_watching = probing.state == WATCHING;
  if (was_watching && grown_bytes <= MOST_QUIET_BYTES_PER_S * (now_s - probing.watched_from_s)) {
    begin_probe(rank);
    return;
  }
  probing.state = WATCHING;
  probing.peak_bytes += grown_bytes;
  probing.watched_from_s = now_s;
  ring_in(was_watching ? 3 * QUIET_S : QUIET_S);
}

static void continue_probe(double now_s) {
  struct sz_probe *probe = &probing.probe;
  probing.computed_s += now_s - probing.resumed_s;
  if (probing.computed_s - probe->read_s < 0.8 * (probe->due_s - probe->read_s)) {
    ring_in(probe->due_s - probing.computed_s);
  } else if (sz_probe_read(probe, probing.computed_s, sz_pages_touched_bytes(), probing.cache_bytes,
                           most_bytes_per_s())) {
    probing.state = FINISHED;
  } else {
    sz_sites_open_window();
    probing.booked_s = probing.computed_s;
    ring_in(probe->due_s - probing.computed_s);
  }
}

static void on_timer(int signal) {
  (void)signal;
  was_missed = !computing;
  if (!computing)
    return;
  int programs_errno = errno;
  double entered_s = used_s();
  if (probing.state == PROBING)
    continue_probe(entered_s);
  else if (probing.state == WAITING || probing.state == WATCHING)
    watch(computing, entered_s);
  probing.resumed_s = used_s();
  probing.spent_s += probing.resumed_s - entered_s;
  probing.spent_in_interval_s += probing.resumed_s - entered_s;
  errno = programs_errno;
}

void sz_traffic_open(void) {
  intervals = sz_allocate((size_t)sz_rank_count, sizeof *intervals);
  /* A huge page has one accessed bit for as much as a core's cache. */
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - 3};
  event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
  sigaction(event.sigev_signo, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
  if (timer_create(CLOCK_MONOTONIC, &event, &probing.timer) != 0)
    sz_fail("cannot start the timer that probes memory traffic: give --without memory");
  probing.opened_s = used_s();
  await_turn();
}

void sz_traffic_start(const struct sz_rank *rank) {
  if (probing.state == OFF)
    return;
  if (probing.state == PROBING) {
    add_cache(rank);
    probing.resumed_s = used_s();
  }
  atomic_signal_fence(memory_order_seq_cst);
  computing = rank;
  if (was_missed) {
    was_missed = false;
    ring_in(probing.state == PROBING ? probing.probe.due_s - probing.computed_s : QUIET_S);
  }
}

double sz_traffic_stop(const struct sz_rank *rank, double interval_s) {
  if (probing.state == OFF)
    return 0;
  computing = NULL;
  atomic_signal_fence(memory_order_seq_cst);
  if (probing.state == PROBING)
    probing.computed_s += used_s() - probing.resumed_s;
  double probed_s = fmin(probing.spent_in_interval_s, interval_s);
  probing.spent_in_interval_s = 0;
  struct interval *interval = &intervals[rank->number];
  interval->duration_s = interval_s - probed_s;
  interval->site = sz_site_here(interval->duration_s);
  sz_site_add(interval->site, interval->duration_s, probing.computed_s - probing.booked_s);
  probing.booked_s = probing.computed_s;
  if (probing.state == FINISHED) {
    sz_sites_close_window(probing.probe.bytes_per_s);
    await_turn();
  } else if (probing.state == WAITING && interval->duration_s > QUIET_S &&
             sz_site_needs_probe(interval->site) && overdrawn_s(MOST_PART) < 0) {
    ring_in(0); /* the next rank is about to run the same code */
  }
  return probed_s;
}

void sz_traffic_declare(const struct sz_rank *rank, double bytes) {
  if (!intervals)
    intervals = sz_allocate((size_t)sz_rank_count, sizeof *intervals);
  intervals[rank->number].site = NULL;
  intervals[rank->number].declared_bytes = bytes;
}

double sz_traffic_bytes(const struct sz_rank *rank) {
  if (!intervals)
    return 0;
  const struct interval *interval = &intervals[rank->number];
  if (!interval->site)
    return interval->declared_bytes;
  double bytes_per_s = sz_traffic_is_assumed() ? ASSUMED_PART * most_bytes_per_s()
                                               : fmax(sz_site_bytes_per_s(interval->site), 0);
  /* An anchor corrects the whole time, so its contention too. */
  return bytes_per_s * interval->duration_s * sz_parameters->computing_scale;
}

bool sz_traffic_is_assumed(void) { return probing.state == UNABLE; }
