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

/* Probes add this part to the simulation's time. One for a new site need not wait for its turn,
 * as long as they stay within the second. */
static const double USUAL_PART = 0.09, MOST_PART = 0.16;
static const double FREE_S = 0.03;

/* A program that fills its arrays for the first time waits for the kernel, and would spend the
 * probes on that. So one begins after the first of these times without a new page, or after the
 * second in which new pages only replaced others. */
static const double QUIET_S = 300e-6, GROWN_FOR_S = 8e-3;

static const double WARMING_PART = 0.25, LONGEST_WARMING_S = 20e-3; /* of the time to count */

/* Without probes: the part of a triad's traffic that the median code of SPEChpc has. */
static const double ASSUMED_PART = 1.0 / 3;

static struct interval {
  struct sz_site *site; /* NULL if the bytes were declared */
  double duration_s, declared_bytes;
  long last_probe;
} * intervals;

/* The handler only acts while a rank computes, and nothing else changes this meanwhile. */
static struct {
  enum { OFF, UNABLE, WAITING, WATCHING, WARMING, PROBING, FINISHED } state;
  timer_t timer;
  double opened_s, spent_s, spent_in_interval_s;
  struct sz_pages_growth growth;
  double watched_at_s, grown_at_s, warm_at_s;
  long count;
  double probed_bytes; /* the sizes that the process had at all probes, added up */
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

static double next_probe_s(void) {
  return probing.count ? probing.spent_s / probing.probed_bytes * sz_pages_growth().peak_bytes : 0;
}

/* How long the simulation must go on until the probes, with the next, take only this part of it. */
static double overdrawn_s(double part) {
  double own_s = used_s() - probing.opened_s - probing.spent_s;
  return (probing.spent_s + next_probe_s() - FREE_S) / part - own_s;
}

/* At scattered times, so that the probes do not keep step with the program's loop. */
static void await_turn(void) {
  double scatter = fmod((double)probing.count * 0.618034, 1);
  probing.state = WAITING;
  ring_in(fmax(overdrawn_s(USUAL_PART), 0) + scatter * next_probe_s() / USUAL_PART / 2);
}

static void add_cache(const struct sz_rank *rank) {
  if (intervals[rank->number].last_probe != probing.count)
    probing.cache_bytes += sz_parameters->memory.cache_bytes / sz_domain_of(rank)->rank_count *
                           fmax(sz_parameters->threads.per_rank / sz_parameters->memory.cores_per_domain, 1);
  intervals[rank->number].last_probe = probing.count;
}

/* Counting pages has emptied the caches, so the program first gets some time to fill them again. */
static void prepare_probe(double now_s) {
  probing.state = sz_pages_prepare() ? WARMING : UNABLE;
  probing.count++;
  probing.probed_bytes += probing.growth.peak_bytes;
  probing.warm_at_s = used_s() + fmin(WARMING_PART * (used_s() - now_s), LONGEST_WARMING_S);
  ring_in(probing.warm_at_s - used_s());
}

static void begin_probe(const struct sz_rank *rank, double now_s) {
  if (now_s < probing.warm_at_s) {
    ring_in(probing.warm_at_s - now_s);
    return;
  }
  sz_pages_forget();
  probing.cache_bytes = probing.computed_s = probing.booked_s = 0;
  add_cache(rank);
  sz_sites_open_window();
  probing.probe = sz_probe_begin(probing.cache_bytes, most_bytes_per_s());
  probing.state = PROBING;
  ring_in(probing.probe.due_s);
}

static void watch(double now_s) {
  struct sz_pages_growth growth = sz_pages_growth();
  bool is_watching = probing.state == WATCHING;
  if (!is_watching || growth.peak_bytes > probing.growth.peak_bytes)
    probing.grown_at_s = now_s;
  bool is_quiet = is_watching && (growth.faults == probing.growth.faults ||
                                  now_s - probing.grown_at_s > GROWN_FOR_S);
  bool has_run = !is_watching || now_s - probing.watched_at_s > QUIET_S / 2;
  if (has_run && is_quiet) {
    prepare_probe(now_s);
    return;
  }
  probing.state = WATCHING;
  probing.growth = growth;
  probing.watched_at_s = now_s;
  ring_in(is_watching ? 3 * QUIET_S : QUIET_S);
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
    watch(entered_s);
  else if (probing.state == WARMING)
    begin_probe(computing, entered_s);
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
