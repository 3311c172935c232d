#include "capture/wall_clock.h"

#include "common/simulated.h"
#include "core/clock.h"

#include <math.h>
#include <time.h>

/* The tightest of a few tries, since an interrupt may come between the readings. */
static double offset_s(clockid_t clock, long epoch_s) {
  double tightest_s = INFINITY;
  double offset = 0;
  for (int i = 0; i < 8 && !SZ_SIMULATED; i++) {
    struct timespec other;
    double before = sz_now();
    clock_gettime(clock, &other);
    double after = sz_now();
    if (after - before < tightest_s) {
      tightest_s = after - before;
      offset =
          (double)(other.tv_sec - epoch_s) + (double)other.tv_nsec * 1e-9 - (before + after) / 2;
    }
  }
  return offset;
}

double sz_clock_origin_s(void) { return offset_s(CLOCK_MONOTONIC, 0); }

long sz_wall_epoch_s(void) { return (long)offset_s(CLOCK_REALTIME, 0); }

double sz_wall_offset_s(long epoch_s) { return offset_s(CLOCK_REALTIME, epoch_s); }
