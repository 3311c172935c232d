#include "node/computing.h"

#include "accounting/account.h"
#include "common/fail.h"
#include "common/parameters.h"
#include "common/speed_kernel.h"
#include "memory/contention.h"
#include "memory/traffic.h"
#include "node/cores.h"
#include "node/page_faults.h"
#include "node/smoothing.h"
#include "node/threads.h"
#include "node/variation.h"

#include <xbt/config.h>

/* After a turn of the simulator the caches and predictions are cold, and the way out of one call
 * and into the next takes up to this many times an empty lap. */
static const double COLD_LAP_FACTOR = 5;

/* The part by which each such lap moves the estimate of their median. */
static const double MEDIAN_STEP = 0.01;

/* A rank that only reads clocks lets the others run after so much computing. */
static const double LONGEST_UNPASSED_S = 250e-6;

/* The speed kernel then takes a hundredth of the time. */
static const double WORK_PER_WITNESS_S = 5e-3;

static bool is_simulated;
static double threshold_s, reading_s;
static double cold_laps = 1.5;
static struct sz_smoothing *smoothing;

static struct place {
  uintptr_t stack_top, depth; /* the stack's depth tells the places in a program apart */
  double stopped_s, threads;
} * places;

/* Of the one rank that computes: what it has done since its time last passed. */
static struct interval {
  bool is_warm;
  double started_s, scale;
  double measured_s;
  double time_s, busy_s; /* on the target; and there on all its cores together */
} interval;

static double used_s(void) { return sz_read_clock(CLOCK_THREAD_CPUTIME_ID); }

/* An interrupt seldom strikes twice, so a timing that is slower than the last is repeated. */
static void witness(void) {
  static struct sz_kernel_matrices matrices;
  static double kernel_s;
  double last_s = kernel_s;
  kernel_s = sz_speed_kernel_time(&matrices, used_s).duration_s;
  if (kernel_s > 1.1 * last_s)
    kernel_s = fmin(kernel_s, sz_speed_kernel_time(&matrices, used_s).duration_s);
  sz_smoothing_witness(smoothing, kernel_s);
}

void sz_computing_open(void) {
  is_simulated = sg_cfg_get_boolean("smpi/simulate-computation");
  threshold_s = sg_cfg_get_double("smpi/cpu-threshold");
  reading_s = sg_cfg_get_double("smpi/wtime");
  places = sz_allocate((size_t)sz_rank_count, sizeof *places);
  sz_cores_open();
  sz_variation_open();
  if (is_simulated && sz_parameters->smoothing.is_given) {
    double flops_per_s = sz_parameters->smoothing.flops_per_s;
    smoothing =
        sz_smoothing_new(sz_rank_count, flops_per_s > 0 ? SZ_KERNEL_FLOPS / flops_per_s : 0);
    witness();
  }
}

bool sz_computing_is_on(void) { return sz_parameters->computing; }

bool sz_computing_is_simulated(void) { return is_simulated; }

void sz_computing_start(struct sz_rank *rank) {
  if (!is_simulated)
    return;
  interval = (struct interval){.started_s = sz_rank_now(rank), .scale = sz_cores_scale(rank)};
  sz_threads_resume((interval.started_s - places[rank->number].stopped_s) / interval.scale);
  if (smoothing)
    sz_faults_start();
  sz_traffic_start(rank);
  sz_stopwatch_start();
}

static double without_overhead_s(double own_s) {
  double empty_s = sz_stopwatch_empty_s();
  if (interval.is_warm)
    return fmax(own_s - empty_s, 0);
  if (own_s >= COLD_LAP_FACTOR * empty_s)
    return own_s - cold_laps * empty_s;
  cold_laps *= own_s > cold_laps * empty_s ? 1 + MEDIAN_STEP : 1 - MEDIAN_STEP;
  return 0;
}

static double smoothed_s(const struct sz_rank *rank, double span_s, double own_s) {
  static double unwitnessed_s;
  if (!smoothing)
    return span_s;
  span_s -= sz_slow_faults_s(rank->number, own_s);
  unwitnessed_s += span_s;
  if (unwitnessed_s > WORK_PER_WITNESS_S) {
    unwitnessed_s = 0;
    witness();
  }
  struct place *place = &places[rank->number];
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0), from = place->depth;
  if (!place->stack_top)
    place->stack_top = frame;
  place->depth = place->stack_top - frame;
  return sz_smoothed_s(smoothing, rank->number, (from << 24) + place->depth, span_s);
}

/* Returns whether the interval's time is to pass now. */
static bool end_lap(struct sz_rank *rank, bool is_last) {
  static double probed_s; /* what the probes of memory traffic took, and was not yet taken off */
  struct sz_lap lap = sz_stopwatch_read();
  struct sz_teamwork team = sz_threads_take(lap);
  double overhead_s = lap.own_s - without_overhead_s(lap.own_s);
  interval.measured_s += team.work_s - overhead_s;
  is_last = is_last || interval.time_s + team.span_s * interval.scale > LONGEST_UNPASSED_S;
  if (is_last)
    probed_s += sz_traffic_stop(rank, interval.measured_s);
  double taken_off_s = fmin(probed_s, lap.own_s - overhead_s);
  probed_s -= taken_off_s;
  double span_s = team.span_s - overhead_s - taken_off_s;
  if (span_s > threshold_s) {
    double time_s = smoothed_s(rank, span_s, lap.own_s - taken_off_s) * interval.scale;
    time_s *= sz_variation_factor(rank, time_s);
    interval.time_s += time_s;
    interval.busy_s += time_s * (team.work_s - overhead_s - taken_off_s) / span_s;
  }
  if (team.waited_s > 0) {
    rank->owed_s += team.waited_s;
    sz_account_waited(team.waited_s);
  }
  return is_last;
}

static void execute(struct sz_rank *rank, double time_s) {
  sz_cores_load(rank, time_s * sz_parameters->computing_scale, places[rank->number].threads);
}

static void pass_time(struct sz_rank *rank) {
  struct place *place = &places[rank->number];
  sz_account_memory(rank);
  if (interval.time_s > 0) {
    place->threads = fmax(interval.busy_s / interval.time_s, 1);
    sz_traffic_count(rank, interval.busy_s / interval.scale);
    sz_contention_compute(rank, interval.time_s, place->threads, execute);
  }
  place->stopped_s = sz_rank_now(rank);
}

void sz_computing_stop(struct sz_rank *rank) {
  if (is_simulated)
    end_lap(rank, true);
  pass_time(rank);
}

void sz_computing_declare(struct sz_rank *rank, double alone_s, double traffic_bytes) {
  places[rank->number].threads = 1;
  sz_traffic_declare(rank, traffic_bytes);
  sz_contention_compute(rank, alone_s, 1, execute);
  sz_rank_settle(rank);
}

double sz_computing_read_clock_s(struct sz_rank *rank) {
  bool is_due = end_lap(rank, false);
  interval.time_s += reading_s;
  interval.busy_s += reading_s;
  if (is_due) {
    pass_time(rank);
    sz_rank_settle(rank);
    double now_s = sz_rank_now(rank);
    sz_computing_start(rank);
    return now_s;
  }
  double now_s = sz_rank_now(rank) + interval.time_s * sz_parameters->computing_scale;
  interval.is_warm = true;
  sz_threads_resume(0);
  sz_stopwatch_start();
  return now_s;
}
