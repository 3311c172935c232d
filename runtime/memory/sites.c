#include "memory/sites.h"

#include <execinfo.h>
#include <math.h>
#include <stdint.h>

enum { SITES = 251, FRAMES = 10, SMALLEST_PAGE_BYTES = 4096 };

/* Unwinding the stack takes some microseconds. */
static const double SHORTEST_UNWOUND_S = 200e-6;

/* A mean follows about so many probes, since a program's traffic may drift. */
static const double REMEMBERED_PROBES = 32;

/* Of all computing so far. */
static const double SMALLEST_PROBED_PART = 0.002;

struct sz_site {
  double probes, bytes_per_s;
  double computed_s, window_s;
};

/* Two sites that meet in one place share their mean. */
static struct sz_site sites[SITES + 1], program;

struct sz_site *sz_site_here(double interval_s) {
  if (interval_s < SHORTEST_UNWOUND_S)
    return &sites[SITES];
  void *frames[FRAMES];
  uint64_t hash = 0;
  /* Each rank has its own copy of the program, so only the place in a page is the same for all. */
  for (int i = backtrace(frames, FRAMES) - 1; i >= 0; i--)
    hash = hash * 1099511628211U + (uintptr_t)frames[i] % SMALLEST_PAGE_BYTES;
  return &sites[hash % SITES];
}

void sz_site_add(struct sz_site *site, double interval_s, double probed_s) {
  site->computed_s += interval_s;
  site->window_s += probed_s;
  program.computed_s += interval_s;
  program.window_s += probed_s;
}

void sz_sites_open_window(void) {
  for (int i = 0; i <= SITES; i++)
    sites[i].window_s = 0;
  program.window_s = 0;
}

static void take(struct sz_site *site, double part, double bytes_per_s) {
  site->probes = fmin(site->probes + part, REMEMBERED_PROBES);
  site->bytes_per_s += (bytes_per_s - site->bytes_per_s) * part / site->probes;
}

void sz_sites_close_window(double bytes_per_s) {
  for (int i = 0; i <= SITES; i++)
    if (sites[i].window_s > 0)
      take(&sites[i], sites[i].window_s / program.window_s, bytes_per_s);
  take(&program, 1, bytes_per_s);
}

static bool is_probed(const struct sz_site *site) { return site->probes > 0.5; }

bool sz_site_needs_probe(const struct sz_site *site) {
  return !is_probed(site) && site->computed_s > SMALLEST_PROBED_PART * program.computed_s;
}

double sz_site_bytes_per_s(const struct sz_site *site) {
  return site->probes > 0 ? site->bytes_per_s : program.bytes_per_s;
}
