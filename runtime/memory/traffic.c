#include "memory/traffic.h"

#include "common/fail.h"
#include "common/parameters.h"
#include "memory/interrupts.h"
#include "memory/pages.h"
#include "memory/places.h"
#include "memory/probe.h"
#include "memory/sites.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>

/* Probes add this part to the simulation's time. One for a new site need not wait for its turn, as
 * long as they stay within the second. */
static const double USUAL_PART = 0.07, MOST_PART = 0.13;
static const double FREE_S = 0.03;

/* A program that fills its arrays for the first time waits for the kernel, and would spend the
 * probes on that. So one begins after the first of these times without a new page, or after the
 * second in which new pages only replaced others. */
static const double QUIET_S = 300e-6, GROWN_FOR_S = 8e-3;

/* Counting pages empties the caches. The program gets this part of that time to fill them again. */
static const double WARMING_PART = 0.25, LONGEST_WARMING_S = 20e-3;

/* Without probes: the part of a triad's traffic that the median code of SPEChpc has. */
static const double ASSUMED_PART = 1.0 / 3;

static struct interval {
  struct sz_site *site; /* NULL if the bytes were declared */
  double work_s, declared_bytes;
  long last_probe;
} * intervals;

/* The handler only acts while a rank computes, and nothing else changes this meanwhile. Dates are
 * those of sz_uninterrupted_s(). */
static struct {
  enum { OFF, UNABLE, WAITING, WATCHING, WARMING, PROBING, FINISHED } state;
  double opened_at_s, watched_at_s, grown_at_s, warm_at_s, resumed_at_s;
  double reported_s; /* the handler's time before the running interval */
  struct sz_pages_growth growth;
  long count;
  double probed_bytes; /* the sizes that the process had at all probes, added up */
  struct sz_probe probe;
  double cache_bytes;
  double computed_s; /* from the probe's begin to `resumed_at_s` */
  double booked_s;   /* of that, what no site is to get any more */
} probing;

static _Thread_local const struct sz_rank *volatile computing;
static volatile sig_atomic_t was_missed;

static double most_bytes_per_s(void) { return sz_parameters->memory.simulator_bytes_per_s; }

static double next_probe_s(void) {
  return probing.count ? sz_interrupted_s() / probing.probed_bytes * sz_pages_growth().peak_bytes
                       : 0;
}

/* How long the simulation must go on until the probes, with the next, add only this part to it. */
static double overdrawn_s(double part) {
  return (sz_interrupted_s() + next_probe_s() - FREE_S) / part -
         (sz_uninterrupted_s() - probing.opened_at_s);
}

/* At scattered times, so that the probes do not keep step with the program's loop. */
static void await_turn(void) {
  double scatter = fmod((double)probing.count * 0.618034, 1);
  probing.state = WAITING;
  sz_interrupt_in(fmax(overdrawn_s(USUAL_PART), 0) + scatter * next_probe_s() / USUAL_PART / 2,
                  false);
}

static void add_cache(const struct sz_rank *rank) {
  const struct sz_memory_parameters *memory = &sz_parameters->memory;
  double domains = fmax(sz_parameters->threads.per_rank / memory->cores_per_domain, 1);
  if (intervals[rank->number].last_probe != probing.count)
    probing.cache_bytes += domains * memory->cache_bytes / sz_domain_of(rank)->rank_count;
  intervals[rank->number].last_probe = probing.count;
}

static void prepare_probe(double now_s) {
  double before_s = sz_interrupted_s();
  sz_interrupts_hold_threads();
  probing.state = sz_pages_prepare() ? WARMING : UNABLE;
  probing.count++;
  probing.probed_bytes += probing.growth.peak_bytes;
  double warming_s = fmin(WARMING_PART * (sz_interrupted_s() - before_s), LONGEST_WARMING_S);
  probing.warm_at_s = now_s + warming_s;
  sz_interrupt_in(warming_s, false);
}

static void watch(double now_s) {
  struct sz_pages_growth growth = sz_pages_growth();
  bool is_watching = probing.state == WATCHING;
  if (!is_watching || growth.peak_bytes > probing.growth.peak_bytes)
    probing.grown_at_s = now_s;
  bool is_quiet =
      growth.faults == probing.growth.faults || now_s - probing.grown_at_s > GROWN_FOR_S;
  if (is_watching && is_quiet && now_s - probing.watched_at_s > QUIET_S / 2) {
    prepare_probe(now_s);
    return;
  }
  probing.state = WATCHING;
  probing.growth = growth;
  probing.watched_at_s = now_s;
  sz_interrupt_in(is_watching ? 3 * QUIET_S : QUIET_S, false);
}

static void begin_probe(const struct sz_rank *rank, double now_s) {
  if (now_s < probing.warm_at_s) {
    sz_interrupt_in(probing.warm_at_s - now_s, false);
    return;
  }
  sz_interrupts_hold_threads();
  sz_pages_forget();
  probing.cache_bytes = probing.computed_s = probing.booked_s = 0;
  add_cache(rank);
  sz_sites_open_window();
  probing.probe = sz_probe_begin(probing.cache_bytes, most_bytes_per_s());
  probing.state = PROBING;
  probing.resumed_at_s = sz_uninterrupted_s();
  sz_interrupt_in(probing.probe.due_s, true);
}

static void count_computing(void) {
  double now_s = sz_uninterrupted_s();
  probing.computed_s += now_s - probing.resumed_at_s;
  probing.resumed_at_s = now_s;
}

static void continue_probe(void) {
  struct sz_probe *probe = &probing.probe;
  sz_interrupts_hold_threads();
  count_computing();
  if (probing.computed_s - probe->read_s >= 0.8 * (probe->due_s - probe->read_s)) {
    if (sz_probe_read(probe, probing.computed_s, sz_pages_touched_bytes(), probing.cache_bytes,
                      most_bytes_per_s())) {
      probing.state = FINISHED;
      return;
    }
    sz_sites_open_window();
    probing.booked_s = probing.computed_s;
  }
  sz_interrupt_in(probe->due_s - probing.computed_s, true);
}

static void on_interrupt(void) {
  was_missed = !computing;
  if (!computing)
    return;
  if (probing.state == PROBING)
    continue_probe();
  else if (probing.state == WARMING)
    begin_probe(computing, sz_uninterrupted_s());
  else if (probing.state == WAITING || probing.state == WATCHING)
    watch(sz_uninterrupted_s());
}

void sz_traffic_open(bool is_probed) {
  intervals = sz_allocate((size_t)sz_rank_count, sizeof *intervals);
  if (!is_probed)
    return;
  /* A huge page has one accessed bit for as much as a core's cache. */
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  sz_interrupts_open(on_interrupt);
  probing.opened_at_s = sz_uninterrupted_s();
  await_turn();
}

static void set_computing(const struct sz_rank *rank) {
  atomic_signal_fence(memory_order_seq_cst);
  computing = rank;
  atomic_signal_fence(memory_order_seq_cst);
}

void sz_traffic_start(const struct sz_rank *rank) {
  if (probing.state == OFF)
    return;
  bool is_probing = probing.state == PROBING;
  if (is_probing) {
    add_cache(rank);
    probing.resumed_at_s = sz_uninterrupted_s();
  }
  probing.reported_s = sz_interrupted_s();
  set_computing(rank);
  if (was_missed) {
    was_missed = false;
    sz_interrupt_in(is_probing ? probing.probe.due_s - probing.computed_s : QUIET_S, is_probing);
  }
}

double sz_traffic_stop(const struct sz_rank *rank, double interval_s) {
  if (probing.state == OFF)
    return 0;
  set_computing(NULL);
  if (probing.state == PROBING)
    count_computing();
  double probed_s = fmin(sz_interrupted_s() - probing.reported_s, interval_s);
  interval_s -= probed_s;
  struct sz_site *site = intervals[rank->number].site = sz_site_here(interval_s);
  sz_site_add(site, interval_s, probing.computed_s - probing.booked_s);
  probing.booked_s = probing.computed_s;
  if (probing.state == FINISHED) {
    sz_sites_close_window(probing.probe.bytes_per_s);
    await_turn();
  }
  bool may_hasten = probing.state == WAITING || probing.state == WATCHING;
  if (may_hasten && interval_s > QUIET_S && sz_site_needs_probe(site) && overdrawn_s(MOST_PART) < 0)
    sz_interrupt_in(0, false); /* the next rank is about to run the same code */
  return probed_s;
}

void sz_traffic_count(const struct sz_rank *rank, double work_s) {
  if (!intervals)
    return;
  intervals[rank->number].work_s = work_s;
  intervals[rank->number].declared_bytes = 0;
}

void sz_traffic_declare(const struct sz_rank *rank, double bytes) {
  if (!intervals)
    return;
  intervals[rank->number].site = NULL;
  intervals[rank->number].declared_bytes = bytes;
}

double sz_traffic_bytes(const struct sz_rank *rank) {
  const struct interval *interval = &intervals[rank->number];
  if (!interval->site)
    return interval->declared_bytes;
  double bytes_per_s = sz_traffic_is_assumed() ? ASSUMED_PART * most_bytes_per_s()
                                               : sz_site_bytes_per_s(interval->site);
  return bytes_per_s * interval->work_s;
}

bool sz_traffic_is_assumed(void) { return probing.state == UNABLE; }
