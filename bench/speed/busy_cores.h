/* --busy-cores: threads that compute and stream through memory beside the measuring ranks, as the
 * other ranks of a real program would. */
#ifndef SZ_BUSY_CORES_H
#define SZ_BUSY_CORES_H

#include "core/run.h"

/* Every rank calls both. The first rank of each machine runs the threads, and rank 0 records them
 * in the run's metadata. */
void sz_busy_cores_start(struct sz_run *run);
void sz_busy_cores_stop(void);

#endif
