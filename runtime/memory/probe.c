#include "memory/probe.h"

#include <math.h>

enum { MOST_READINGS = 6 };

/* A shorter window is mostly the way back from the signal. */
static const double SHORTEST_WINDOW_S = 200e-6;
static const double LEAST_GROWTH = 3, MOST_GROWTH = 20;

/* Of the rate of streaming: less slows no rank. */
static const double NEGLIGIBLE_PART = 0.005;

/* Pages go by faster than any cache streams them only if little of each is read. */
static const double SPARSE_FACTOR = 4;

/* In the first window, streaming fills the cache so many times. What is touched over and over fits
 * the cache, so it is a small part of a footprint that has overflowed by the second factor. */
static const double FIRST_FILLS = 3, SURE_OVERFLOW = 1.5;

struct sz_probe sz_probe_begin(double cache_bytes, double most_bytes_per_s) {
  double filled_s = FIRST_FILLS * cache_bytes / most_bytes_per_s;
  return (struct sz_probe){.due_s = fmax(filled_s, SHORTEST_WINDOW_S)};
}

static double moved_bytes_per_s(double touched_bytes_per_s, double most_bytes_per_s) {
  if (touched_bytes_per_s <= SPARSE_FACTOR * most_bytes_per_s)
    return fmin(touched_bytes_per_s, most_bytes_per_s);
  return most_bytes_per_s * SPARSE_FACTOR * most_bytes_per_s / touched_bytes_per_s;
}

bool sz_probe_read(struct sz_probe *probe, double elapsed_s, double touched_bytes,
                   double cache_bytes, double most_bytes_per_s) {
  double slope = fmax(touched_bytes - probe->touched_bytes, 0) / (elapsed_s - probe->read_s);
  bool is_first = ++probe->readings == 1;
  double overflow = (touched_bytes / cache_bytes - 1) / (SURE_OVERFLOW - 1);
  if (is_first)
    probe->first_bytes_per_s = slope * fmin(fmax(overflow, 0), 1);
  probe->read_s = elapsed_s;
  probe->touched_bytes = touched_bytes;
  if (overflow >= (is_first ? 1 : 0) || slope < NEGLIGIBLE_PART * most_bytes_per_s ||
      probe->readings == MOST_READINGS) {
    probe->bytes_per_s = moved_bytes_per_s(fmax(slope, probe->first_bytes_per_s), most_bytes_per_s);
    return true;
  }
  double full_s = elapsed_s + SURE_OVERFLOW * (cache_bytes - touched_bytes) / slope;
  probe->due_s = fmin(fmax(full_s, LEAST_GROWTH * elapsed_s), MOST_GROWTH * elapsed_s);
  return false;
}
