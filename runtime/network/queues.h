/* Mechanism `queues`: packets wait in queues. Between two ranks a handshake may wait behind all
 * their data, and on a link any packet waits behind the part of other flows that is already queued
 * there. */
#ifndef SZ_QUEUES_H
#define SZ_QUEUES_H

#include "network/paths.h"
#include "network/routes.h"

/* Whether the data of a rendezvous shares one queue with all else between two ranks. */
bool sz_queues_hold_handshakes(enum sz_path path);

/* Whether an empty packet that waited this long behind data lands with them, so that the library
 * reads both at once. */
bool sz_queues_join_data(double waited_s);

/* Two rendezvous that cross never end quite together. For one of them: how much later it lands. Now
 * and then that is enough for its sender's next RTS to catch up with it, and the exchanges that
 * follow are staggered. `drifts` is the pair's own, and starts as NULL. */
double sz_queues_slip_s(double **drifts, double bytes);

/* Before the flow starts. */
void sz_queues_start_flow(const struct sz_route *route, double bytes);

/* What the flows that are under way add to a packet that leaves now. */
double sz_queues_delay_s(const struct sz_route *route);

#endif
