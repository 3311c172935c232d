#include "network/routes.h"

#include "common/fail.h"
#include "kernel/kernel.h"

#include <math.h>
#include <search.h>
#include <simgrid/link.h>
#include <stdint.h>

static int by_link(const void *one, const void *other) {
  uintptr_t first = (uintptr_t)((const struct sz_link *)one)->link;
  uintptr_t second = (uintptr_t)((const struct sz_link *)other)->link;
  return (first > second) - (first < second);
}

static struct sz_link *load_of(sg_link_t link) {
  static void *known;
  struct sz_link **found = tfind(&(struct sz_link){.link = link}, &known, by_link);
  if (found)
    return *found;
  struct sz_link *load = sz_allocate(1, sizeof *load);
  *load = (struct sz_link){.link = link, .paid_until_s = -INFINITY};
  tsearch(load, &known, by_link);
  return load;
}

static struct sz_route *find_route(sg_host_t from, sg_host_t to) {
  sg_link_t links[SZ_MOST_ROUTE_LINKS];
  double latency_s = 0;
  int count = sz_kernel_route(from, to, links, &latency_s);
  struct sz_route *route = sz_allocate(1, sizeof *route + (size_t)count * sizeof(struct sz_link *));
  *route = (struct sz_route){from, to, latency_s, INFINITY, 0};
  for (int i = 0; i < count; i++) {
    route->bytes_per_s = fmin(route->bytes_per_s, sg_link_get_bandwidth(links[i]));
    if (sg_link_is_shared(links[i]))
      route->links[route->link_count++] = load_of(links[i]);
  }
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
    *route = find_route(from->host, to->host);
  return *route;
}

double sz_link_bytes_per_s(const struct sz_link *link) { return sg_link_get_bandwidth(link->link); }
