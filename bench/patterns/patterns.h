/* Times application-like exchanges at a few sizes. They test the platform, and are never fitted. */
#ifndef SZ_PATTERNS_H
#define SZ_PATTERNS_H

#include "core/experiment.h"

extern const struct sz_experiment SZ_PATTERNS;

#endif
