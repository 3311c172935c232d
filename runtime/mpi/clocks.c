/* The clocks that a program reads. SMPI would run all other ranks at each reading, and make a
 * system call: a program that times each of its small loops then computes on cold caches. */
#include "accounting/watchdog.h"
#include "mpi/calls.h"
#include "node/computing.h"
#include "node/threads.h"

#include <math.h>
#include <mpi.h>
#include <smpi/smpi_helpers_internal.h>

/* Inside an SMPI_SAMPLE block, which SimGrid times itself, and in which no other rank runs. */
static bool is_sampling;

/* NAN if SimGrid is to answer. */
static double now_s(void) {
  if (sz_threads_is_helper())
    return sz_read_clock(CLOCK_MONOTONIC); /* a program's own threads run in real time */
  struct sz_rank *rank = sz_computing_rank();
  if (!rank || is_sampling || !sz_computing_is_on() || !sz_computing_is_simulated())
    return NAN;
  sz_watchdog_calm();
  return sz_computing_read_clock_s(rank);
}

double PMPI_Wtime(void) {
  double time_s = now_s();
  return isnan(time_s) ? SZ_SIMGRID(PMPI_Wtime)() : time_s;
}

int smpi_clock_gettime(clockid_t clk_id, struct timespec *tp) {
  double time_s = now_s();
  if (!tp || isnan(time_s))
    return SZ_SIMGRID(smpi_clock_gettime)(clk_id, tp);
  *tp = (struct timespec){(time_t)time_s, (long)(1e9 * (time_s - trunc(time_s)))};
  return 0;
}

int smpi_gettimeofday(struct timeval *tv, struct timezone *tz) {
  double time_s = now_s();
  if (!tv || isnan(time_s))
    return SZ_SIMGRID(smpi_gettimeofday)(tv, tz);
  *tv = (struct timeval){(time_t)time_s, (long)(1e6 * (time_s - trunc(time_s)))};
  return 0;
}

int smpi_sample_cond(int global, const char *file, const char *tag, int iters, double threshold,
                     int iter_count) {
  int goes_on = SZ_SIMGRID(smpi_sample_cond)(global, file, tag, iters, threshold, iter_count);
  is_sampling = goes_on;
  return goes_on;
}

int smpi_sample_exit(int global, const char *file, const char *tag, int iter_count) {
  is_sampling = false;
  return SZ_SIMGRID(smpi_sample_exit)(global, file, tag, iter_count);
}
