/* Mechanism `computing`: from the time that a program's code takes here to its time on the target.
 * The simulator's own cost is taken off, the rank's threads and children are added, this machine's
 * noise gives way to the target's variation, and the memory is shared. */
#ifndef SZ_COMPUTING_H
#define SZ_COMPUTING_H

#include "core/ranks.h"

void sz_computing_open(void);

/* Off, SMPI times the computing itself. */
bool sz_computing_is_on(void);

/* False with smpi/simulate-computation:no. */
bool sz_computing_is_simulated(void);

/* The calling rank leaves MPI. */
void sz_computing_start(struct sz_rank *rank);

/* It enters MPI, and the time of its computing passes. */
void sz_computing_stop(struct sz_rank *rank);

/* Between two intervals, it computes for a time that it states itself, with that memory traffic. */
void sz_computing_declare(struct sz_rank *rank, double alone_s, double traffic_bytes);

/* It reads a clock, and computes on. No other rank runs meanwhile, which would cool its caches. */
double sz_computing_read_clock_s(struct sz_rank *rank);

#endif
