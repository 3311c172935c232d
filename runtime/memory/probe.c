#include "memory/probe.h"

#include <math.h>

enum { MOST_READINGS = 6 };

/* A shorter window is mostly the way back from the signal. */
static const double SHORTEST_WINDOW_S = 200e-6;
static const double LEAST_GROWTH = 3, MOST_GROWTH = 20;

/* Of the rate of streaming: less slows no rank. */
static const double NEGLIGIBLE_PART = 0.02;

/* Pages go by faster than any cache streams them only if little of each is read. */
static const double SPARSE_FACTOR = 4;

struct sz_probe sz_probe_begin(double cache_bytes, double most_bytes_per_s) {
  return (struct sz_probe){.due_s = fmax(cache_bytes / most_bytes_per_s, SHORTEST_WINDOW_S)};
}

static double moved_bytes_per_s(double touched_bytes_per_s, double most_bytes_per_s) {
  double density = fmin(SPARSE_FACTOR * most_bytes_per_s / touched_bytes_per_s, 1);
  return fmin(touched_bytes_per_s, most_bytes_per_s) * density;
}

bool sz_probe_read(struct sz_probe *probe, double elapsed_s, double touched_bytes,
                   double cache_bytes, double most_bytes_per_s) {
  double slope = fmax(touched_bytes - probe->touched_bytes, 0) / (elapsed_s - probe->read_s);
  /* The first window also holds what is touched over and over, and stays in the cache. */
  bool is_first = probe->readings++ == 0;
  double overflow = is_first ? fmax(touched_bytes - cache_bytes, 0) / elapsed_s : 0;
  double earlier_overflow = probe->readings == 2 ? probe->bytes_per_s : 0;
  probe->bytes_per_s = is_first ? overflow : fmax(slope, earlier_overflow);
  probe->read_s = elapsed_s;
  probe->touched_bytes = touched_bytes;
  bool is_settled = probe->readings == MOST_READINGS || (!is_first && touched_bytes >= cache_bytes) ||
                    slope < NEGLIGIBLE_PART * most_bytes_per_s;
  if (is_settled) {
    probe->bytes_per_s = probe->bytes_per_s > 0 ? moved_bytes_per_s(probe->bytes_per_s, most_bytes_per_s) : 0;
    return true;
  }
  double full_s = elapsed_s + 1.3 * (cache_bytes - touched_bytes) / slope;
  probe->due_s = fmin(fmax(full_s, LEAST_GROWTH * elapsed_s), MOST_GROWTH * elapsed_s);
  return false;
}
