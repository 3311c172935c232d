/* Ends a deadlock whose ranks poll. SimGrid sees none there, since their time goes on. */
#ifndef SZ_WATCHDOG_H
#define SZ_WATCHDOG_H

#include "core/ranks.h"

void sz_watchdog_open(void);

/* The calling rank has spent this long on a test or a probe. It may not return. */
void sz_watchdog_poll(double spent_s);

/* A packet has left (1) or landed (-1). */
void sz_watchdog_packets(int change);

/* Something that may end a loop of polls unseen: a reading of the clock, or a call of SimGrid's. */
void sz_watchdog_calm(void);

/* The rank has entered MPI_Finalize, and will send no more. */
void sz_watchdog_retire(const struct sz_rank *rank);

#endif
