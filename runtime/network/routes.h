/* The platform's routes, from SimGrid's links and the limits of the NIC. */
#ifndef SZ_ROUTES_H
#define SZ_ROUTES_H

#include "common/network/links.h"
#include "core/ranks.h"

void sz_routes_open(void);

struct sz_route *sz_route(const struct sz_rank *from, const struct sz_rank *to);

#endif
