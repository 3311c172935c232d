#include "node/page_faults.h"

#include "common/fail.h"
#include "core/ranks.h"
#include "node/stopwatch.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TRIED_PAGES = 64, TRIES = 3 };

/* The kernel tells its own time from the program's by ticks, typically of this length. */
static const double TICK_S = 4e-3;

/* With fewer faults, or more time for each, the kernel's time is that of system calls. */
static const double FEWEST_FAULTS = 200, LONGEST_FAULT_S = 100e-6;

static const double SLOW_FACTOR = 2.5;

/* What a page costs to get and to give back, if the kernel has one at hand. */
static double usual_page_s(void) {
  size_t page = (size_t)getpagesize();
  double least_s = INFINITY;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    double start_s = sz_read_clock(CLOCK_THREAD_CPUTIME_ID);
    char *pages =
        mmap(NULL, TRIED_PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
      break;
    for (size_t i = 0; i < TRIED_PAGES; i++)
      ((volatile char *)pages)[i * page] = 1;
    munmap(pages, TRIED_PAGES * page);
    least_s = fmin(least_s, sz_read_clock(CLOCK_THREAD_CPUTIME_ID) - start_s);
  }
  return least_s / TRIED_PAGES;
}

/* All ranks share one heap, and the one that frees its top gives back the pages of all. Returns
 * how many of those that the heap has just lost were not the rank's own. */
static double others_trimmed_pages(int rank) {
  static double *grown_bytes;
  static char *top;
  if (!grown_bytes)
    grown_bytes = sz_allocate((size_t)sz_rank_count, sizeof *grown_bytes);
  char *earlier = top;
  top = sbrk(0);
  grown_bytes[rank] += earlier ? (double)(top - earlier) : 0;
  double others_bytes = -grown_bytes[rank];
  if (others_bytes <= 0)
    return 0;
  memset(grown_bytes, 0, (size_t)sz_rank_count * sizeof *grown_bytes);
  return others_bytes / getpagesize();
}

static struct rusage seen;

/* At most once in a tick, since it takes a system call. */
void sz_faults_start(void) {
  static double seen_at_s;
  double now_s = sz_read_clock(CLOCK_MONOTONIC_COARSE);
  if (now_s != seen_at_s)
    getrusage(RUSAGE_THREAD, &seen);
  seen_at_s = now_s;
}

double sz_slow_faults_s(int rank, double lap_s) {
  double others_pages = others_trimmed_pages(rank);
  if (lap_s < TICK_S / 2)
    return 0;
  struct rusage now;
  getrusage(RUSAGE_THREAD, &now);
  double kernel_s = (double)(now.ru_stime.tv_sec - seen.ru_stime.tv_sec) +
                    1e-6 * (double)(now.ru_stime.tv_usec - seen.ru_stime.tv_usec);
  double faults = (double)(now.ru_minflt - seen.ru_minflt);
  /* One fault may bring a huge page. */
  double pages = fmax(faults, 1024 * (double)(now.ru_maxrss - seen.ru_maxrss) / getpagesize());
  seen = now;
  if (others_pages >= FEWEST_FAULTS && kernel_s > TICK_S)
    return fmin(fmin(kernel_s + TICK_S, lap_s), others_pages * usual_page_s());
  if (faults < FEWEST_FAULTS || kernel_s > faults * LONGEST_FAULT_S || kernel_s < 2 * TICK_S)
    return 0;
  double usual_s = pages * usual_page_s();
  /* Any more was spent before this lap. And the program's own code took some of it. */
  kernel_s = fmin(kernel_s, lap_s - fmin(usual_s, lap_s));
  return kernel_s > SLOW_FACTOR * usual_s + TICK_S ? kernel_s - usual_s : 0;
}
