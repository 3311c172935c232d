/* Collectives, blocking or not. A persistent one is replayed as a non-blocking one at each start.
 */
#ifndef SZ_SPY_COLLECTIVES_H
#define SZ_SPY_COLLECTIVES_H

#include "spy/replayer/trace.h"

void sz_replay_collective(const struct sz_trace *trace, const struct sz_event *event);

#endif
