#ifndef SZ_COSTS_H
#define SZ_COSTS_H

#include "core/run.h"

/* For ranks 0 and 1, inside SimGrid. The file has lines of `test bytes away_s`; each is taken
 * again, and its duration printed. */
void sz_costs_replay(struct sz_run *run, const char *path);

#endif
