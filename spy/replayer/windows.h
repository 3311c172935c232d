/* One-sided calls. Every access goes to the start of its window. */
#ifndef SZ_SPY_WINDOWS_H
#define SZ_SPY_WINDOWS_H

#include "spy/replayer/trace.h"

void sz_replay_one_sided(const struct sz_trace *trace, const struct sz_event *event);

#endif
