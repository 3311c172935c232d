/* How a rank waits. MPI libraries spin. Where two active ranks share a core, that costs a scheduler
 * quantum (milliseconds) for each message, so they must yield instead. */
#ifndef SZ_WAITING_H
#define SZ_WAITING_H

#include <stdbool.h>

/* Read in timed regions, where a call would count. Only sz_set_yielding writes it. */
extern bool sz_waits_yield;

void sz_set_yielding(bool yielding);

/* Call once in each turn of a polling loop. */
void sz_relax(void);

#endif
