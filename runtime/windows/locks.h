/* Passive target synchronisation. A target grants its lock in the order of the requests. `target`
 * may be SZ_ALL_TARGETS, and both return MPI's error code. */
#ifndef SZ_LOCKS_H
#define SZ_LOCKS_H

#include "windows/epochs.h"

int sz_lock(struct sz_window *window, int target, bool is_exclusive, int promises);
int sz_unlock(struct sz_window *window, int target);

#endif
