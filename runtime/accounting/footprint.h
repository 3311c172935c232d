/* The real memory that the ranks take, without what is folded, and what they are about to take. */
#ifndef SZ_FOOTPRINT_H
#define SZ_FOOTPRINT_H

#include "core/ranks.h"

void sz_footprint_open(void);

/* Call after each compute interval; it looks only now and then. Returns false once the ranks
 * cannot fit, if the watchdog is on. A terminal is told how far a long simulation is. */
bool sz_footprint_watch(const struct sz_rank *rank);

double sz_footprint_peak_bytes(void);
double sz_footprint_needed_bytes(void);

/* The least of the machine's memory, the control group's limit and `ulimit -v`. Not `ulimit -m`:
 * nothing enforces it, and Slurm sets it to a megabyte where it does not manage memory. */
double sz_footprint_machine_bytes(void);

#endif
