/* Ping: rank 0 sends series of small messages to rank 1, and both time every call. */
#ifndef SZ_PING_H
#define SZ_PING_H

#include "core/experiment.h"

extern const struct sz_experiment SZ_PING;

#endif
