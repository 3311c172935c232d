#include "node/computing.h"

#include "common/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <xbt/config.h>

enum { EMPTY_INTERVALS = 101 };

/* After a turn of the simulator the caches and predictions are cold, and the way out of one call
 * and into the next takes up to this many times an empty interval. Shorter work cannot be told from
 * it. */
static const double COLD_INTERVAL_FACTOR = 25;
static const double LONGEST_DROPPED_S = 0.8e-6;

/* The part by which each dropped interval moves the estimate of their median. */
static const double MEDIAN_STEP = 0.01;

/* Another process can only have had the core during an interval this long. */
static const double SHORTEST_INTERRUPTION_S = 5e-6;

static bool is_simulated;
static double shortest_s, overhead_s, started_s;

/* How far the wall clock was ahead of this thread's processor time, and when. */
static double lost_s, lost_at_s = -INFINITY;

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The time that other processes took since the last call. */
static double take_lost_time(void) {
  double earlier_s = lost_s;
  double used_s = read_clock(CLOCK_THREAD_CPUTIME_ID);
  lost_at_s = read_clock(CLOCK_MONOTONIC);
  lost_s = lost_at_s - used_s;
  return lost_s - earlier_s;
}

static int by_value(const void *one, const void *other) {
  double difference = *(const double *)one - *(const double *)other;
  return (difference > 0) - (difference < 0);
}

void sz_computing_open(void) {
  is_simulated = sg_cfg_get_boolean("smpi/simulate-computation");
  double intervals_s[EMPTY_INTERVALS];
  for (int i = 0; i < EMPTY_INTERVALS; i++) {
    sz_computing_start();
    intervals_s[i] = sz_computing_stop();
  }
  qsort(intervals_s, EMPTY_INTERVALS, sizeof *intervals_s, by_value);
  overhead_s = intervals_s[EMPTY_INTERVALS / 2];
  shortest_s = fmin(COLD_INTERVAL_FACTOR * overhead_s, LONGEST_DROPPED_S);
}

bool sz_computing_is_on(void) { return sz_parameters->computing; }

bool sz_computing_is_simulated(void) { return is_simulated; }

void sz_computing_start(void) {
  if (!is_simulated)
    return;
  if (read_clock(CLOCK_MONOTONIC) - lost_at_s > 4 * SHORTEST_INTERRUPTION_S)
    take_lost_time();
  started_s = read_clock(CLOCK_MONOTONIC);
}

double sz_computing_stop(void) {
  if (!is_simulated)
    return 0;
  double interval_s = read_clock(CLOCK_MONOTONIC) - started_s;
  if (interval_s > SHORTEST_INTERRUPTION_S)
    interval_s -= fmax(take_lost_time(), 0);
  if (interval_s >= shortest_s)
    return interval_s - overhead_s;
  overhead_s *= interval_s > overhead_s ? 1 + MEDIAN_STEP : 1 - MEDIAN_STEP;
  return 0;
}
