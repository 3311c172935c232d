#include "node/page_faults.h"

#include <math.h>
#include <sys/resource.h>

/* The kernel tells its own time from the program's by ticks, of this length at most. */
static const double TICK_S = 4e-3;

/* With fewer faults, the kernel's time is that of system calls. */
static const double FEWEST_FAULTS = 200, LONGEST_FAULT_S = 50e-6;

static const double SLOW_FACTOR = 3;

double sz_slow_faults_s(double lap_s) {
  static double seen_s, seen_faults, all_s, all_faults;
  if (lap_s < TICK_S / 2)
    return 0;
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  double kernel_s = (double)usage.ru_stime.tv_sec + 1e-6 * (double)usage.ru_stime.tv_usec - seen_s;
  double faults = (double)usage.ru_minflt - seen_faults;
  seen_s += kernel_s;
  seen_faults += faults;
  if (faults < FEWEST_FAULTS || kernel_s > faults * LONGEST_FAULT_S)
    return 0;
  double usual_s = all_s > 4 * TICK_S ? faults * all_s / all_faults : INFINITY;
  all_s += kernel_s;
  all_faults += faults;
  /* The rest of the kernel's time was spent before this lap. */
  kernel_s = fmin(kernel_s, lap_s);
  return kernel_s > SLOW_FACTOR * usual_s + TICK_S ? kernel_s - usual_s : 0;
}
