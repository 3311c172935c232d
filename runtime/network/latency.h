/* Mechanism `latency`: latency adds. A route that is longer than the measured one delays each
 * packet by the difference, whatever its size. */
#ifndef SZ_LATENCY_H
#define SZ_LATENCY_H

#include "network/routes.h"

/* Negative on a shorter route. */
double sz_latency_added_s(const struct sz_route *route);

#endif
