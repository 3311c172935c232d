#include "common/network/token_bucket.h"

#include "common/network/costs.h"
#include "common/network/flows.h"

#include <math.h>

static double bucket_bytes(const struct sz_route *route) {
  return route->from != route->to ? sz_parameters->bursts.bytes : 0;
}

bool sz_bucket_is_on(const struct sz_route *route) { return bucket_bytes(route) > 0; }

double sz_bucket_excess_bytes(const struct sz_route *route, double bytes) {
  return fmax(bytes - bucket_bytes(route), 0);
}

double sz_bucket_flight_s(double flight_s, double added_latency_s) {
  struct sz_costs empty = sz_path_costs(SZ_BETWEEN, 0, 1);
  return fmin(flight_s, fmax(empty.one_way_s - empty.recv_s + added_latency_s, 0));
}

static double filling_since_s(const struct sz_route *route, const struct sz_link *link) {
  double full_s = bucket_bytes(route) / sz_link_bytes_per_s(link);
  return fmax(link->paid_until_s, sz_engine.now_s() - full_s);
}

static double pay(const struct sz_route *route, double bytes) {
  double paid_s = sz_engine.now_s();
  for (int i = 0; i < route->shared_count; i++) {
    struct sz_link *link = route->hops[i].link;
    link->paid_until_s = filling_since_s(route, link) + bytes / sz_link_bytes_per_s(link);
    paid_s = fmax(paid_s, link->paid_until_s);
  }
  return paid_s;
}

/* A frame takes its turn on links without flows. Returns when it has passed them. */
static double pass_s(const struct sz_route *route, double bytes) {
  double alone_s = sz_bucket_excess_bytes(route, bytes) / route->bytes_per_s;
  return fmax(pay(route, bytes), sz_engine.now_s() + alone_s);
}

/* Takes the tokens that these bytes can use, and returns the rest. */
static double take_tokens(const struct sz_route *route, double bytes) {
  double free_bytes = fmin(bytes, bucket_bytes(route));
  for (int i = 0; i < route->shared_count && free_bytes > 0; i++) {
    const struct sz_link *link = route->hops[i].link;
    double filled_s = link->flows ? 0 : sz_engine.now_s() - filling_since_s(route, link);
    free_bytes = fmin(free_bytes, fmax(filled_s, 0) * sz_link_bytes_per_s(link));
  }
  if (free_bytes > 0)
    pay(route, free_bytes);
  return bytes - free_bytes;
}

double sz_bucket_admit(const struct sz_route *route, double bytes, double link_bytes,
                       double *left_s) {
  if (route->hop_count == 0 || (bytes <= SZ_LARGEST_FRAME_BYTES && !sz_flows_cross(route))) {
    *left_s = pass_s(route, link_bytes);
    return 0;
  }
  *left_s = sz_engine.now_s();
  double rest_bytes = take_tokens(route, link_bytes);
  return rest_bytes >= 1 ? rest_bytes : 0;
}

double sz_bucket_paid_s(const struct sz_route *route) {
  double paid_s = -INFINITY;
  for (int i = 0; i < route->shared_count; i++)
    paid_s = fmax(paid_s, route->hops[i].link->paid_until_s);
  return paid_s;
}

void sz_bucket_end_flow(const struct sz_route *route) {
  for (int i = 0; i < route->shared_count; i++)
    route->hops[i].link->paid_until_s = fmax(route->hops[i].link->paid_until_s, sz_engine.now_s());
}
