/* Mechanism: a link that has rested lets a bucket of bytes through at once. The bucket fills at the
 * link's rate. Without a measured burst it holds nothing, and small packets simply take turns. */
#ifndef SZ_BURSTS_H
#define SZ_BURSTS_H

#include "network/routes.h"

double sz_burst_bytes(const struct sz_route *route);

/* When a packet that is too small to be worth a flow has passed the route. */
double sz_bursts_pass_s(const struct sz_route *route, double bytes);

/* Empties the buckets as far as these bytes need, and returns those that must go as a flow. */
double sz_bursts_take(const struct sz_route *route, double bytes);

/* A flow has used up all that the buckets gained while it ran. */
void sz_bursts_end_flow(const struct sz_route *route);

#endif
