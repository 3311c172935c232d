/* The benchmark's clock: monotonic on a real machine, simulated inside SimGrid. */
#ifndef SZ_CLOCK_H
#define SZ_CLOCK_H

struct sz_clock_quality {
  const char *name;
  double resolution_s; /* the smallest step seen between two readings */
  double cost_s;       /* what the two readings add to a timed interval */
};

/* Makes sz_now count from this moment, which keeps doubles precise to the nanosecond. */
void sz_clock_start(void);
double sz_now(void);

/* Gives the core away. May last tens of microseconds longer than asked. */
void sz_sleep(double seconds);

/* Lasts as long as asked, without entering MPI. Keeps the core, unless waits yield. */
void sz_pause(double seconds);

struct sz_clock_quality sz_clock_check(void);

#endif
