/* Mechanism: the ranks of a node share its memory, and the rate at which its card takes messages.
 * Each is a queue in which a message holds its place for a measured time. */
#ifndef SZ_SHARING_H
#define SZ_SHARING_H

#include "core/ranks.h"

void sz_sharing_open(void);

/* Whether the memory's queue stands for the links inside a node. */
bool sz_sharing_has_memory(void);

/* For how long a message holds what it shares. */
double sz_sharing_hold_s(const struct sz_rank *from, const struct sz_rank *to, double bytes);

/* Queues a packet that is sent now, and returns the date before which it cannot land. */
double sz_sharing_earliest_s(const struct sz_rank *from, const struct sz_rank *to, double hold_s,
                             double flight_s);

#endif
