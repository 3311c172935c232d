#include "core/clock.h"

#include "common/simulated.h"
#include "core/waiting.h"

#include <gsl/gsl_statistics_double.h>
#include <mpi.h>
#include <time.h>

static struct timespec origin;

void sz_clock_start(void) { clock_gettime(CLOCK_MONOTONIC, &origin); }

double sz_now(void) {
  if (SZ_SIMULATED)
    return MPI_Wtime(); /* SimGrid rounds clock_gettime to whole nanoseconds */
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)(now.tv_sec - origin.tv_sec) + (double)(now.tv_nsec - origin.tv_nsec) * 1e-9;
}

void sz_sleep(double seconds) {
  if (seconds <= 0)
    return;
  struct timespec length = {.tv_sec = (time_t)seconds};
  length.tv_nsec = (long)((seconds - (double)length.tv_sec) * 1e9);
  nanosleep(&length, NULL);
}

void sz_pause(double seconds) {
  if (SZ_SIMULATED) { /* spinning on a simulated clock costs minutes of real time */
    sz_sleep(seconds);
    return;
  }
  double end = sz_now() + seconds;
  while (sz_now() < end)
    sz_relax();
}

struct sz_clock_quality sz_clock_check(void) {
  enum { ROUNDS = 31, READINGS = SZ_SIMULATED ? 8 : 500 };
  struct sz_clock_quality quality = {.name = SZ_SIMULATED ? "MPI_Wtime" : "CLOCK_MONOTONIC"};
  double costs[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double total = 0;
    for (int i = 0; i < READINGS; i++) {
      double start = sz_now();
      double step = sz_now() - start;
      total += step;
      if (step > 0 && (quality.resolution_s == 0 || step < quality.resolution_s))
        quality.resolution_s = step;
    }
    costs[round] = total / READINGS;
  }
  quality.cost_s = gsl_stats_median(costs, 1, ROUNDS);
  struct timespec declared;
  if (!SZ_SIMULATED && quality.resolution_s == 0 && clock_getres(CLOCK_MONOTONIC, &declared) == 0)
    quality.resolution_s = (double)declared.tv_sec + (double)declared.tv_nsec * 1e-9;
  return quality;
}
