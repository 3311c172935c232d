/* Shares the budget among the experiments in short, interleaved turns, because a machine's speed
 * drifts and their samples are compared with each other. */
#ifndef SZ_SCHEDULE_H
#define SZ_SCHEDULE_H

#include "core/run.h"

/* Collective. */
void sz_schedule_run(struct sz_run *run);

#endif
