/* Computing loads the simulated cores, so that SimGrid's plugins and traces see it, and ranks that
 * lack cores of their own slow each other. */
#ifndef SZ_CORES_H
#define SZ_CORES_H

#include "core/ranks.h"

void sz_cores_open(void);

/* What takes a second on the simulating machine takes so long on the rank's host. */
double sz_cores_scale(const struct sz_rank *rank);

/* The calling rank keeps so many cores busy, on average, for that time. */
void sz_cores_load(struct sz_rank *rank, double time_s, double cores);

/* For the replayer: the calling rank computes for so long, whatever its host's speed, but with
 * the mechanism `variation`. */
void smpi_zoo_load_core(double time_s);

#endif
