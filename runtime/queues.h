/* Mechanism: packets wait in queues. Between two ranks a handshake may wait behind all their data,
 * and on a link any packet waits behind the part of other flows that is already queued there. */
#ifndef SZ_QUEUES_H
#define SZ_QUEUES_H

#include "paths.h"
#include "routes.h"

void sz_queues_open(void);

/* Whether the bodies of large messages share one queue with all else between two ranks. */
bool sz_queues_hold_handshakes(enum sz_path path);

void sz_queues_start_flow(const struct sz_route *route, double bytes);
void sz_queues_end_flow(const struct sz_route *route);

/* What the flows that are under way add to a packet that leaves now. */
double sz_queues_delay_s(const struct sz_route *route);

#endif
