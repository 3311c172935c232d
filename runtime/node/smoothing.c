#include "node/smoothing.h"

#include "common/fail.h"

#include <math.h>
#include <string.h>

enum { SITES = 32, REMEMBERED = 3, LEVELS = 4, SLOPE_BINS = 41 };

/* The noise of shorter intervals averages out, and they teach nothing. */
static const double SHORTEST_STUDIED_S = 50e-6;

/* The kernel's timings before and after say little of an interval much longer than this. */
static const double SPELL_S = 0.5;

/* All spreads and steps below are differences of logarithms. Two timings of the kernel this close
 * are of one speed, and this far apart of two. */
static const double SAME_SPEED = 0.15, OTHER_SPEED = 0.3;

/* Slopes are counted from here on, in bins of this width. */
static const double LEAST_SLOPE = -0.5, SLOPE_STEP = 0.05;

/* The noise of a quiet machine, and of a busy one; and how fast the work of a recurring interval
 * may drift. */
static const double QUIET_SPREAD = 0.02, WIDEST_SPREAD = 0.15, DRIFT = 0.01;

/* What a level keeps of its weight at each visit of its site. */
static const double FADING = 0.95;

/* An interval so many spreads from a level that was seen once is other work. */
static const double FARTHEST = 3;

/* Intervals of one place in the code that differ by more than this are of two sites. */
static const double SITE_WIDTH = 0.9;

/* An amount of work that recurs, with the variance of its logarithm's estimate. */
struct level {
  double time_s, variance, weight;
};

struct site {
  uint64_t key;
  long visited;
  double log_times[REMEMBERED]; /* of the last visits, newest first */
  struct steady_visit {
    double log_measured, pace;
  } steady[REMEMBERED]; /* the last during which the speed did not change */
  struct level levels[LEVELS];
};

struct history {
  struct site sites[SITES];
};

/* A pace is the logarithm of the kernel's time. */
struct sz_smoothing {
  struct history *ranks, all;
  double usual_pace, best_pace, worst_pace, mean_pace, pace_before, pace_after;
  long visits;
  double witnesses, jitter;
  double slopes[SLOPE_BINS], slope_count, sensitivity;
  double short_factor;
  double nearest; /* the median distance of an interval from the nearest earlier one of its site */
};

struct sz_smoothing *sz_smoothing_new(int ranks, double usual_kernel_s) {
  struct sz_smoothing *smoothing = sz_allocate(1, sizeof *smoothing);
  smoothing->ranks = sz_allocate((size_t)ranks, sizeof *smoothing->ranks);
  smoothing->usual_pace = usual_kernel_s > 0 ? log(usual_kernel_s) : -INFINITY;
  smoothing->nearest = QUIET_SPREAD / 4;
  return smoothing;
}

static double recent_pace(const struct sz_smoothing *smoothing) {
  return (smoothing->pace_before + smoothing->pace_after) / 2;
}

static double speed_factor(const struct sz_smoothing *smoothing, double measured_s) {
  double usual = fmin(fmax(smoothing->usual_pace, smoothing->best_pace), smoothing->worst_pace);
  double trust = SPELL_S / (SPELL_S + measured_s);
  double pace = trust * recent_pace(smoothing) + (1 - trust) * smoothing->mean_pace;
  return exp(smoothing->sensitivity * (usual - pace));
}

/* It takes two timings in a row to show a speed. */
void sz_smoothing_witness(struct sz_smoothing *smoothing, double kernel_s) {
  double pace = log(kernel_s);
  if (smoothing->witnesses++ == 0)
    smoothing->best_pace = smoothing->worst_pace = smoothing->pace_after = pace;
  double before = smoothing->pace_before = smoothing->pace_after;
  smoothing->pace_after = pace;
  smoothing->best_pace = fmin(smoothing->best_pace, fmax(before, pace));
  smoothing->worst_pace = fmax(smoothing->worst_pace, fmin(before, pace));
  smoothing->mean_pace += (pace - smoothing->mean_pace) / smoothing->witnesses;
  smoothing->jitter += (fmin(fabs(pace - before), OTHER_SPEED) - smoothing->jitter) / 8;
  smoothing->short_factor = speed_factor(smoothing, 0);
}

/* A loop that waits for its own results hardly slows with the kernel, and a dense one does in full.
 * So the sensitivity is the slope between visits of a site at different speeds: a quantile that
 * rises to the median as the evidence grows. */
static void count_slope(struct sz_smoothing *smoothing, struct steady_visit last,
                        struct steady_visit now) {
  if (!(fabs(now.pace - last.pace) > OTHER_SPEED))
    return;
  double slope = (now.log_measured - last.log_measured) / (now.pace - last.pace);
  long bin = lround(fmin(fmax((slope - LEAST_SLOPE) / SLOPE_STEP, 0), SLOPE_BINS - 1));
  smoothing->slopes[bin] += exp(now.log_measured / 2);
  double probability = 0.5 - 0.9 / sqrt(++smoothing->slope_count), below = 0;
  for (bin = 0; bin < SLOPE_BINS; bin++)
    below += smoothing->slopes[bin] * probability;
  for (bin = 0; bin < SLOPE_BINS - 1 && below > smoothing->slopes[bin]; bin++)
    below -= smoothing->slopes[bin];
  smoothing->sensitivity = fmin(fmax(LEAST_SLOPE + SLOPE_STEP * (double)bin, 0), 1);
}

/* A new site takes the place of the one that has waited longest. */
static struct site *site_in(struct history *history, uint64_t key, double log_time) {
  struct site *nearest = NULL, *oldest = history->sites;
  double least = SITE_WIDTH;
  for (struct site *site = oldest; site < history->sites + SITES; site++) {
    if (site->visited < oldest->visited)
      oldest = site;
    if (site->visited && site->key == key && fabs(site->log_times[0] - log_time) < least) {
      nearest = site;
      least = fabs(site->log_times[0] - log_time);
    }
  }
  if (nearest)
    return nearest;
  *oldest = (struct site){.key = key};
  for (int i = 0; i < REMEMBERED; i++) {
    oldest->log_times[i] = INFINITY;
    oldest->steady[i].pace = NAN;
  }
  return oldest;
}

static void remember_steady(struct site *site, struct steady_visit now) {
  memmove(site->steady + 1, site->steady, sizeof site->steady - sizeof now);
  site->steady[0] = now;
}

/* A rank's own visits tell more than those of others, whose work may differ. */
static void learn_sensitivity(struct sz_smoothing *smoothing, struct site *own,
                              struct site *anyones, double measured_s) {
  if (fabs(smoothing->pace_after - smoothing->pace_before) > SAME_SPEED || measured_s > SPELL_S)
    return;
  struct steady_visit now = {log(measured_s), recent_pace(smoothing)};
  for (int i = 0; i < REMEMBERED; i++)
    count_slope(smoothing, (isnan(own->steady[0].pace) ? anyones : own)->steady[i], now);
  remember_steady(own, now);
  remember_steady(anyones, now);
}

/* Returns the distance from the nearest earlier visit. */
static double visit(struct sz_smoothing *smoothing, struct site *site, double log_time) {
  double distance = INFINITY;
  for (int i = REMEMBERED - 1; i >= 0; i--) {
    distance = fmin(distance, fabs(log_time - site->log_times[i]));
    site->log_times[i] = i > 0 ? site->log_times[i - 1] : log_time;
  }
  site->visited = ++smoothing->visits;
  return distance;
}

/* The noise is no more than the kernel has seen, and no more than the program shows: the nearest of
 * six equal intervals is typically a fifth of their spread away. */
static double noise_spread(struct sz_smoothing *smoothing, double distance) {
  if (distance < INFINITY)
    smoothing->nearest *= distance > smoothing->nearest ? 1.1 : 1 / 1.1;
  smoothing->nearest = fmin(fmax(smoothing->nearest, 1e-3), WIDEST_SPREAD / 4);
  double spread = fmin(QUIET_SPREAD + 1.5 * smoothing->jitter, 7 * smoothing->nearest);
  /* Nobody knows when in the interval the speed changed. */
  double change = smoothing->sensitivity * (smoothing->pace_after - smoothing->pace_before);
  return hypot(fmin(spread, WIDEST_SPREAD), change / 3);
}

static struct level *likeliest(struct site *site, double time_s, double spread) {
  struct level *best = NULL;
  double best_odds = exp(-FARTHEST * FARTHEST / 2);
  for (struct level *level = site->levels; level < site->levels + LEVELS; level++) {
    if (level->weight == 0)
      continue;
    double squared = pow(log(time_s / level->time_s), 2) / (level->variance + spread * spread);
    double odds = level->weight * exp(-squared / 2);
    if (odds > best_odds) {
      best = level;
      best_odds = odds;
    }
  }
  return best;
}

/* A Kalman filter on the level that the interval belongs to. A new one takes the rarest's place,
 * and starts from what is `known` of other ranks, which counts as two visits. */
static double follow(struct site *site, const struct level *known, double time_s, double spread) {
  struct level *level = likeliest(site, time_s, spread), *rarest = site->levels;
  for (struct level *other = rarest; other < site->levels + LEVELS; other++) {
    other->weight *= FADING;
    rarest = other->weight < rarest->weight ? other : rarest;
  }
  double noise = spread * spread;
  if (!level) {
    level = rarest;
    *level = known ? (struct level){known->time_s, known->variance + noise / 2, 0}
                   : (struct level){time_s, 1, 0};
  }
  level->weight++;
  level->variance += DRIFT * DRIFT;
  double gain = level->variance / (level->variance + noise);
  level->time_s += gain * (time_s - level->time_s);
  level->variance *= 1 - gain;
  return level->time_s;
}

double sz_smoothed_s(struct sz_smoothing *smoothing, int rank, uint64_t place, double measured_s) {
  if (measured_s < SHORTEST_STUDIED_S)
    return measured_s * smoothing->short_factor;
  double time_s = measured_s * speed_factor(smoothing, measured_s), log_time = log(time_s);
  struct site *own = site_in(&smoothing->ranks[rank], place, log_time);
  struct site *anyones = site_in(&smoothing->all, place, log_time);
  learn_sensitivity(smoothing, own, anyones, measured_s);
  double distance = fmin(visit(smoothing, own, log_time), visit(smoothing, anyones, log_time));
  double spread = noise_spread(smoothing, distance);
  double smoothed_s = follow(own, likeliest(anyones, time_s, spread), time_s, spread);
  follow(anyones, NULL, time_s, spread);
  return smoothed_s;
}
