/* Collectives, blocking or not. */
#ifndef SZ_SPY_COLLECTIVES_H
#define SZ_SPY_COLLECTIVES_H

#include "spy/replayer/requests.h"
#include "spy/replayer/trace.h"

void sz_play_collective(const struct sz_trace *trace, const struct sz_event *event,
                        struct sz_buffers buffers);

#endif
