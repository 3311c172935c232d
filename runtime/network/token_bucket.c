#include "network/token_bucket.h"

#include "common/parameters.h"

#include <math.h>
#include <simgrid/engine.h>

double sz_burst_bytes(const struct sz_route *route) {
  return route->from != route->to ? sz_parameters->bursts.bytes : 0;
}

/* A bucket is kept as the time since which it has been filling. */
static double filling_since_s(const struct sz_route *route, const struct sz_link *link) {
  double full_s = sz_burst_bytes(route) / sz_link_bytes_per_s(link);
  return fmax(link->paid_until_s, simgrid_get_clock() - full_s);
}

static double pay(const struct sz_route *route, double bytes) {
  double paid_s = simgrid_get_clock();
  for (int i = 0; i < route->link_count; i++) {
    struct sz_link *link = route->links[i];
    link->paid_until_s = filling_since_s(route, link) + bytes / sz_link_bytes_per_s(link);
    paid_s = fmax(paid_s, link->paid_until_s);
  }
  return paid_s;
}

double sz_bursts_pass_s(const struct sz_route *route, double bytes) {
  double alone_s = fmax(bytes - sz_burst_bytes(route), 0) / route->bytes_per_s;
  return fmax(pay(route, bytes), simgrid_get_clock() + alone_s);
}

double sz_bursts_take(const struct sz_route *route, double bytes) {
  double free_bytes = fmin(bytes, sz_burst_bytes(route));
  for (int i = 0; i < route->link_count && free_bytes > 0; i++) {
    const struct sz_link *link = route->links[i];
    double filled_s = link->flows ? 0 : simgrid_get_clock() - filling_since_s(route, link);
    free_bytes = fmin(free_bytes, fmax(filled_s, 0) * sz_link_bytes_per_s(link));
  }
  if (free_bytes > 0)
    pay(route, free_bytes);
  return bytes - free_bytes;
}

void sz_bursts_end_flow(const struct sz_route *route) {
  for (int i = 0; i < route->link_count; i++)
    route->links[i]->paid_until_s = fmax(route->links[i]->paid_until_s, simgrid_get_clock());
}
