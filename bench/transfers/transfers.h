/* Times the transfers that are no plain message: one-sided calls, non-blocking collectives,
 * non-contiguous data, buffered sends, and eager sends to a receiver that is away. */
#ifndef SZ_TRANSFERS_H
#define SZ_TRANSFERS_H

#include "core/run.h"

/* Takes a sample for each line of the file, "test size block stride steps away", between ranks 0
 * and 1, and prints them as CSV. */
void sz_transfers_replay(struct sz_run *run, const char *path);

#endif
