#include "zoo/pilot.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Larger sizes are scaled from the last point. From a tiny one, each byte would pay a latency. */
enum { ALWAYS_TIMED_BYTES = 16384 };

static double median_one_way_s(const struct sz_pair *pair, int size_bytes, int repeats) {
  double times[16];
  struct sz_sample sample = {.operation = SZ_PINGPONG, .size_bytes = size_bytes};
  for (int i = 0; i < repeats; i++) {
    sz_sample_take(pair, &sample);
    times[i] = sample.duration_s / 2;
  }
  double median = gsl_stats_median(times, 1, (size_t)repeats);
  sz_pair_share(pair, &median, sizeof median);
  return median;
}

/* A busy spell would slow every later point too, and with them every late receive of the run. So
 * a time that grew much faster than the size is taken again. */
static double measure_point_s(const struct sz_pair *pair, int size_bytes, double previous_s,
                              double budget_s) {
  int repeats = previous_s < budget_s / 20000 ? 15 : 3;
  double best_s = median_one_way_s(pair, size_bytes, repeats);
  for (int i = 0; i < 4 && best_s > 6 * previous_s && best_s < budget_s / 300; i++)
    best_s = fmin(best_s, median_one_way_s(pair, size_bytes, best_s < budget_s / 20000 ? 15 : 3));
  return best_s;
}

void sz_pilot_measure(struct sz_pilot *pilot, const struct sz_pair *pair, int max_size_bytes,
                      double budget_s) {
  double previous_s = 1e-9;
  pilot->count = 0;
  for (double size = 1; pilot->count < SZ_PILOT_MOST_POINTS;) {
    previous_s = fmax(previous_s, measure_point_s(pair, (int)size, previous_s, budget_s));
    pilot->size_bytes[pilot->count] = size;
    pilot->one_way_s[pilot->count++] = previous_s;
    bool is_past_latency = previous_s > 4 * pilot->one_way_s[0] && size > 3e4;
    if (size >= max_size_bytes || (is_past_latency && previous_s > budget_s / 1000) ||
        (previous_s > budget_s / 50 && size >= ALWAYS_TIMED_BYTES))
      break;
    size = fmin(size * 4, max_size_bytes);
  }
}

static int point_at_or_above(const struct sz_pilot *pilot, double size_bytes) {
  int point = 0;
  while (point < pilot->count - 1 && pilot->size_bytes[point] < size_bytes)
    point++;
  return point;
}

double sz_pilot_one_way_s(const struct sz_pilot *pilot, double size_bytes) {
  int above = point_at_or_above(pilot, size_bytes);
  const double *sizes = pilot->size_bytes;
  const double *times = pilot->one_way_s;
  if (size_bytes > sizes[above])
    return times[above] * size_bytes / sizes[above];
  if (above == 0)
    return times[0];
  double part = (size_bytes - sizes[above - 1]) / (sizes[above] - sizes[above - 1]);
  return times[above - 1] + part * (times[above] - times[above - 1]);
}

double sz_pilot_arrival_s(const struct sz_pilot *pilot, double size_bytes) {
  /* The point above bounds a jump that interpolation would smooth over. */
  double bound_s = pilot->one_way_s[point_at_or_above(pilot, size_bytes)];
  return 2 * pilot->one_way_s[0] + fmax(1.5 * bound_s, 3 * sz_pilot_one_way_s(pilot, size_bytes));
}
