#include "computing.h"

#include "parameters.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <xbt/config.h>

enum { EMPTY_STRETCHES = 101 };

/* After a turn of the simulator the caches and predictions are cold, and an empty stretch takes up
 * to this many times its usual time. Shorter ones cannot be told from it. */
static const double COLD_STRETCH_FACTOR = 6;

/* Another process can only have had the core during a stretch this long. */
static const double SHORTEST_INTERRUPTION_S = 5e-6;

static bool is_on, is_simulated;
static double empty_s, started_s;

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
  is_on = sz_parameter("computing", 0) != 0;
  is_simulated = sg_cfg_get_boolean("smpi/simulate-computation");
  double stretches_s[EMPTY_STRETCHES];
  for (int i = 0; i < EMPTY_STRETCHES; i++) {
    sz_computing_start();
    stretches_s[i] = sz_computing_stop();
  }
  qsort(stretches_s, EMPTY_STRETCHES, sizeof *stretches_s, by_value);
  empty_s = stretches_s[EMPTY_STRETCHES / 2];
}

bool sz_computing_is_on(void) { return is_on; }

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
  double stretch_s = read_clock(CLOCK_MONOTONIC) - started_s;
  if (stretch_s > SHORTEST_INTERRUPTION_S)
    stretch_s -= fmax(take_lost_time(), 0);
  return stretch_s < COLD_STRETCH_FACTOR * empty_s ? 0 : stretch_s - empty_s;
}
