/* A rough rate of large messages between ranks 0 and 1, to size experiments. Never fitted. */
#ifndef SZ_PACE_H
#define SZ_PACE_H

#include "core/run.h"

/* Collective. Measures on the first call; every rank gets the same figure. */
double sz_pace_s_per_byte(struct sz_run *run);

#endif
