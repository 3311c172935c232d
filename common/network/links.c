#include "common/network/links.h"

#include <math.h>

struct sz_engine sz_engine;

struct sz_link sz_link_of(void *link, double limit_bytes_per_s, bool is_per_flow) {
  return (struct sz_link){.link = link,
                          .limit_bytes_per_s = limit_bytes_per_s,
                          .is_per_flow = is_per_flow,
                          .paid_until_s = -INFINITY};
}

void sz_route_add(struct sz_route *route, struct sz_link *link) {
  route->hops[route->hop_count++] = (struct sz_hop){link, route, NULL};
  route->shared_count += !link->is_per_flow;
  route->bytes_per_s = fmin(route->bytes_per_s, sz_link_bytes_per_s(link));
}
