/* Runs again, inside SimGrid, what a campaign measured. Samples go to standard output, as CSV. */
#ifndef SZ_REPLAY_H
#define SZ_REPLAY_H

#include "core/run.h"

/* Collective. Runs each phase of the file once. A line is a flow: its phase, traffic, source,
 * destination, pacing and the size of an elephant, parted by spaces. */
void sz_replay_flows(struct sz_run *run, const char *path);

/* Collective. Every rank computes for a known real time, and says how long SimGrid made that. */
void sz_replay_computing(struct sz_run *run, const char *path);

/* Each line has a number of ranks, and the time alone and the memory traffic of each. Prints how
 * long they take together. */
void sz_replay_triads(struct sz_run *run, const char *path);

#endif
