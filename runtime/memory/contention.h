/* Mechanism `memory`: the ranks of a memory domain share its bandwidth, with the messages that they
 * receive from their own node. With c(n) a core's time for a byte of the triad while n cores run
 * it, an interval that takes t alone and moves V bytes takes t + V (c(n) - c(1)). */
#ifndef SZ_CONTENTION_H
#define SZ_CONTENTION_H

#include "core/ranks.h"

/* Expects the places. */
void sz_contention_open(void);

/* Passes the time of the interval that the calling rank has just ended, by one or a few calls of
 * `execute`. It would take `alone_s` on `threads` cores of the target with the memory to itself. */
void sz_contention_compute(struct sz_rank *rank, double alone_s, double threads,
                           void (*execute)(struct sz_rank *rank, double time_s));

/* A message leaves now. Returns how much later it arrives, for the ranks that compute meanwhile. */
double sz_contention_copy_s(const struct sz_rank *from, const struct sz_rank *to, double bytes);

#endif
