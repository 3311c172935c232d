/* Times the computing kernel on the nodes, now and then throughout the run. */
#ifndef SZ_SPEED_H
#define SZ_SPEED_H

#include "core/experiment.h"

extern const struct sz_experiment SZ_SPEED;

#endif
