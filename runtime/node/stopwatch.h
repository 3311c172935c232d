/* Times a program's own code on the simulating machine. SMPI's clock for that takes longer to read
 * than a fast network's latency. This one reads the wall clock, and asks the kernel only after
 * longer laps what other processes took. */
#ifndef SZ_STOPWATCH_H
#define SZ_STOPWATCH_H

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

struct sz_lap {
  double wall_s;
  double own_s;      /* processor time of the calling thread */
  double blocked_s;  /* it waited of its own accord: for a thread, a child, a file */
  double children_s; /* processor time of the child processes that ended */
};

double sz_read_clock(clockid_t clock);

/* How long that thread of this process has waited for a core; 0 if the kernel does not tell. */
double sz_queued_s(pid_t thread);

void sz_stopwatch_start(void);

/* The lap so far, with the stopwatch's own cost. It goes on. */
struct sz_lap sz_stopwatch_read(void);

/* What a lap without any work reads at present. Ends the lap. */
double sz_stopwatch_empty_s(void);

#endif
