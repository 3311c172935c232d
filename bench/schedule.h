/* Shares the budget among the experiments in short, interleaved turns, because a machine's speed
 * drifts and their samples are compared with each other. */
#ifndef SZ_SCHEDULE_H
#define SZ_SCHEDULE_H

#include "core/run.h"

/* Returns NULL, or a message about a wrong --only that the caller frees. */
char *sz_schedule_check(const struct sz_options *options);

/* Collective. */
void sz_schedule_run(struct sz_run *run);

#endif
