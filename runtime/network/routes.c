#include "network/routes.h"

#include "common/fail.h"
#include "common/network/flows.h"
#include "common/parameters.h"
#include "kernel/kernel.h"
#include "network/loads.h"

#include <math.h>
#include <search.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/link.h>
#include <stdint.h>

static int by_link(const void *one, const void *other) {
  uintptr_t first = (uintptr_t)((const struct sz_link *)one)->link;
  uintptr_t second = (uintptr_t)((const struct sz_link *)other)->link;
  return (first > second) - (first < second);
}

static struct sz_link *new_per_flow_link(sg_link_t link, double limit_bytes_per_s) {
  struct sz_link *made = sz_allocate(1, sizeof *made);
  *made = sz_link_of(link, limit_bytes_per_s, true);
  return made;
}

static struct sz_link *shared_link(sg_link_t link) {
  static void *known;
  struct sz_link **found = tfind(&(struct sz_link){.link = link}, &known, by_link);
  if (!found)
    found = tsearch(sz_loads_new_link(sz_link_of(link, 0, false), sg_link_get_name(link)), &known,
                    by_link);
  return *found;
}

enum limit { SENDING, RECEIVING, DUPLEX, LIMIT_COUNT };

static void add_limit(struct sz_route *route, const struct sz_rank *rank, enum limit limit) {
  static const char *const NAMES[] = {"sending", "receiving", "both ways"};
  int node = rank->node;
  static struct sz_link *(*links)[LIMIT_COUNT];
  const struct sz_limits_parameters *limits = &sz_parameters->limits;
  double bytes_per_s = limit == DUPLEX ? limits->duplex_bytes_per_s : limits->nic_bytes_per_s;
  if (route->from == route->to || !isfinite(bytes_per_s))
    return;
  if (!links)
    links = sz_allocate((size_t)sz_node_count, sizeof *links);
  if (!links[node][limit])
    links[node][limit] =
        sz_loads_new_link(sz_link_of(NULL, bytes_per_s, false),
                          sz_format("NIC of %s, %s", sg_host_get_name(rank->host), NAMES[limit]));
  sz_route_add(route, links[node][limit]);
}

static struct sz_route *find_route(const struct sz_rank *from, const struct sz_rank *to) {
  enum { NIC_LIMITS = 5 };
  sg_link_t *links = NULL;
  double latency_s = 0;
  int count = sz_kernel_route(from->host, to->host, &links, &latency_s);
  struct sz_route *route =
      sz_allocate(1, sizeof *route + (size_t)(count + NIC_LIMITS) * sizeof *route->hops);
  *route = (struct sz_route){
      .from = from->host, .to = to->host, .latency_s = latency_s, .bytes_per_s = INFINITY};
  for (int i = 0; i < count; i++)
    if (sg_link_is_shared(links[i]))
      sz_route_add(route, shared_link(links[i]));
  add_limit(route, from, SENDING);
  add_limit(route, from, DUPLEX);
  add_limit(route, to, RECEIVING);
  add_limit(route, to, DUPLEX);
  for (int i = 0; i < count; i++)
    if (!sg_link_is_shared(links[i]))
      sz_route_add(route, new_per_flow_link(links[i], 0));
  if (from->node != to->node && isfinite(sz_parameters->limits.flow_bytes_per_s))
    sz_route_add(route, new_per_flow_link(NULL, sz_parameters->limits.flow_bytes_per_s));
  sz_loads_new_route(route, from, to);
  return route;
}

struct sz_route *sz_route(const struct sz_rank *from, const struct sz_rank *to) {
  static struct sz_route ***from_node;
  if (!from_node)
    from_node = sz_allocate((size_t)sz_node_count, sizeof *from_node);
  if (!from_node[from->node])
    from_node[from->node] = sz_allocate((size_t)sz_node_count, sizeof(struct sz_route *));
  struct sz_route **route = &from_node[from->node][to->node];
  if (!*route)
    *route = find_route(from, to);
  return *route;
}

static double bandwidth_of(void *link) { return sg_link_get_bandwidth(link); }

void sz_routes_open(void) {
  sz_engine = (struct sz_engine){simgrid_get_clock, sz_kernel_at, bandwidth_of};
  sz_kernel_on_rate_change(sz_flows_share_anew);
}
