/* Estimates the ranks' memory traffic while they compute. A timer's signal interrupts the program
 * for a probe now and then, within a fixed part of the simulation's time. */
#ifndef SZ_TRAFFIC_H
#define SZ_TRAFFIC_H

#include "core/ranks.h"

/* Unless it `is_probed`, only declared traffic counts. */
void sz_traffic_open(bool is_probed);

/* Around each compute interval, outside its timing. Stopping returns the part of `interval_s` that
 * probes took, which is not the program's. */
void sz_traffic_start(const struct sz_rank *rank);
double sz_traffic_stop(const struct sz_rank *rank, double interval_s);

/* What that interval's threads have worked together on this machine, without its noise. */
void sz_traffic_count(const struct sz_rank *rank, double work_s);

/* For a rank that states the traffic of its interval itself. */
void sz_traffic_declare(const struct sz_rank *rank, double bytes);

/* What the rank's last interval moves past its part of the target's cache. Later probes of other
 * ranks may still change it. */
double sz_traffic_bytes(const struct sz_rank *rank);

/* Whether some traffic had to be guessed, since this kernel allows no probe. */
bool sz_traffic_is_assumed(void);

#endif
