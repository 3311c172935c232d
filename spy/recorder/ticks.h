/* The recorder's clock. Two readings of clock_gettime would take over half of what a call may cost,
 * so it reads the processor's counter wherever the kernel itself trusts that. */
#ifndef SZ_SPY_TICKS_H
#define SZ_SPY_TICKS_H

#include "spy/record.h"

struct sz_ticks {
  bool uses_counter;
  int64_t origin;
  double ns_per_tick;
  volatile int64_t held_ns; /* the clock of a folded rank, which fold.c moves; otherwise 0 */
};

extern struct sz_ticks sz_ticks;

/* Before and after MPI_Init: the counter's rate is measured between the two. */
void sz_ticks_prepare(void);
void sz_ticks_start(void);

static inline int64_t sz_ticks_read(void) {
#ifdef __x86_64__
  if (sz_ticks.uses_counter)
    return (int64_t)__builtin_ia32_rdtsc();
#endif
  return sz_clock_ns(CLOCK_MONOTONIC);
}

/* Since sz_ticks_start, and above 0. */
static inline int64_t sz_wall_ns(void) {
  return (int64_t)((double)(sz_ticks_read() - sz_ticks.origin) * sz_ticks.ns_per_tick) + 1;
}

/* The time of the log. */
static inline int64_t sz_ticks_ns(void) {
  int64_t held_ns = sz_ticks.held_ns;
  return held_ns ? held_ns : sz_wall_ns();
}

#endif
