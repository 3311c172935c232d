/* What makes the command, and the ranks that it launches, load the library. */
#ifndef SZ_SPY_ENVIRONMENT_H
#define SZ_SPY_ENVIRONMENT_H

#include "spy/watcher/launch.h"

/* `trace_bytes` is a rank's limit, or 0 for counters only. */
void sz_environment_set(const struct sz_launch *launch, long long trace_bytes, bool is_live);

/* Before that: lets the launchers start more ranks than there are cores. */
void sz_environment_fold(void);

#endif
