/* Mechanism `computing`: the simulator's own cost does not count as the program's computing.
 * SMPI times the code between two calls with a clock that takes longer to read than a fast
 * network's latency. This times it with a cheap one, and takes off what an empty interval costs. */
#ifndef SZ_COMPUTING_H
#define SZ_COMPUTING_H

#include <stdbool.h>

void sz_computing_open(void);

/* Off, SMPI times the computing itself. */
bool sz_computing_is_on(void);

/* False with smpi/simulate-computation:no. */
bool sz_computing_is_simulated(void);

void sz_computing_start(void);

/* The real seconds of the program's own work since the start. */
double sz_computing_stop(void);

#endif
