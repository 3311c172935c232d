#include "spy/recorder/ticks.h"

#include <string.h>

enum { READINGS = 8, SHORTEST_CALIBRATION_NS = 5000000 };

struct reading {
  int64_t ticks;
  int64_t time_ns;
};

struct sz_ticks sz_ticks;
static struct reading first_reading;

/* The closest of several, in case one is interrupted. */
static struct reading read_both_clocks(void) {
  struct reading best = {0};
  int64_t best_gap = INT64_MAX;
  for (int i = 0; i < READINGS; i++) {
    int64_t before = sz_ticks_read();
    int64_t time_ns = sz_clock_ns(CLOCK_MONOTONIC);
    int64_t gap = sz_ticks_read() - before;
    if (gap < best_gap) {
      best_gap = gap;
      best = (struct reading){before + gap / 2, time_ns};
    }
  }
  return best;
}

void sz_ticks_prepare(void) {
  char name[16] = "";
  FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
  if (file) {
    sz_ticks.uses_counter = fgets(name, sizeof name, file) && strcmp(name, "tsc\n") == 0;
    fclose(file);
  }
  first_reading = read_both_clocks();
}

void sz_ticks_start(void) {
  struct reading last = read_both_clocks();
  while (last.time_ns - first_reading.time_ns < SHORTEST_CALIBRATION_NS)
    last = read_both_clocks();
  sz_ticks.origin = last.ticks;
  sz_ticks.ns_per_tick =
      (double)(last.time_ns - first_reading.time_ns) / (double)(last.ticks - first_reading.ticks);
}
