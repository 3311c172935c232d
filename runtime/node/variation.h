/* Mechanism `variation`: equal work varies as it was measured to on the target, between its cores
 * and over time. The mean stays, and every simulation draws the same. */
#ifndef SZ_VARIATION_H
#define SZ_VARIATION_H

#include "core/ranks.h"

void sz_variation_open(void);

/* The factor of the rank's next interval, which takes `time_s` on average. */
double sz_variation_factor(const struct sz_rank *rank, double time_s);

#endif
