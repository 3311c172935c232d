/* Jumbo: a flow is timed alone and beside competing ones, in short shuffled phases. */
#ifndef SZ_JUMBO_H
#define SZ_JUMBO_H

#include "core/experiment.h"

extern const struct sz_experiment SZ_JUMBO;

#endif
