/* The zoo: ranks 0 and 1 time four operations on messages of random size, all shuffled. */
#ifndef SZ_ZOO_H
#define SZ_ZOO_H

#include "core/experiment.h"

extern const struct sz_experiment SZ_ZOO;

#endif
