/* Whose each shared link is; and, for an explanation, its load over time. */
#ifndef SZ_LOADS_H
#define SZ_LOADS_H

#include "common/network/links.h"
#include "core/ranks.h"

/* A link that flows share. It keeps `name`. */
struct sz_link *sz_loads_new_link(struct sz_link link, const char *name);

/* The route is that between the nodes of these ranks. */
void sz_loads_new_route(const struct sz_route *route, const struct sz_rank *from,
                        const struct sz_rank *to);

/* Bytes have been on the route from `from_s` to `to_s`. */
void sz_loads_add(const struct sz_route *route, double bytes, double from_s, double to_s);

/* Of a flow that ends now: the part of its time in which only links that several nodes share held
 * it back. */
double sz_loads_uplink_part(const struct sz_route *route, double bytes, double from_s);

/* Of the time that a packet will now wait on the route's links: that for which only they hold it.
 */
double sz_loads_uplink_backlog_s(const struct sz_route *route, double waiting_s);

#endif
