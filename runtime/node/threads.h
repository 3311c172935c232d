/* A program's own threads run at once on the simulating machine, on as many cores as that has. So
 * their processor times are read, and laid out anew on the cores that the rank has. */
#ifndef SZ_THREADS_H
#define SZ_THREADS_H

#include "node/stopwatch.h"

/* All in seconds of the simulating machine. */
struct sz_teamwork {
  double work_s;   /* of all threads and children together */
  double span_s;   /* what that takes on the rank's cores */
  double waited_s; /* none of them worked: they slept, or waited for a file */
};

/* Before the program is loaded. */
void sz_threads_relink(void);

/* Whether the caller is a thread that a program started. */
bool sz_threads_is_helper(void);

/* The calling rank computes again, after `away_s` inside MPI. */
void sz_threads_resume(double away_s);

/* What the calling rank has done in this lap, which has ended. */
struct sz_teamwork sz_threads_take(struct sz_lap lap);

#endif
