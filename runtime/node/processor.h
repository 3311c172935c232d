/* Mechanism `processor`: messages cost their ranks processor time, which a rank has only once, and
 * only while it is inside MPI. So a send overlaps its receive, and two directions take turns. */
#ifndef SZ_PROCESSOR_H
#define SZ_PROCESSOR_H

#include "network/paths.h"

struct sz_job {
  double from_s; /* it could have begun then, had the rank been free; INFINITY if it goes first */
  double work_s;
  double (*more_work_s)(const struct sz_job *job); /* known only as it begins; may be NULL */
  void (*finish)(struct sz_job *job);
  struct sz_job *next;
};

void sz_processor_open(void);

/* The job waits for the rank to look for work, and must live until it is finished. */
void sz_processor_give(struct sz_rank *rank, struct sz_job *job);

/* The calling rank does its oldest job. False if it has none. */
bool sz_processor_work(struct sz_rank *rank);

/* When the rank last looked for work, and so saw all that had arrived. */
double sz_processor_looked_s(const struct sz_rank *rank);

bool sz_processor_is_idle(const struct sz_rank *rank);

/* The calling rank has no job, and sleeps until it is woken. That takes one turn of the simulator,
 * even if it owes time first. */
void sz_processor_idle(struct sz_rank *rank);

/* Takes the rank's time at once. */
void sz_processor_spend(struct sz_rank *rank, double work_s);

/* Takes its time in the background of a wait. Returns when that work can begin. */
double sz_processor_reserve(struct sz_rank *rank, double work_s);

void sz_processor_enter(struct sz_rank *rank);
void sz_processor_leave(struct sz_rank *rank);

/* All the time that the rank has spent outside MPI. */
double sz_processor_away_s(const struct sz_rank *rank);

/* Adds 1 or -1 to the reasons for a progress thread, which does the rank's jobs while that is
 * outside MPI, and takes none of its time. */
void sz_processor_want_thread(struct sz_rank *rank, int change);

/* While a rank waits in a call that SMPI serves, the thread does its jobs too, as the real library
 * would make progress there. */
void sz_processor_delegate(struct sz_rank *rank, bool is_delegated);

#endif
