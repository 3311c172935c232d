#include "network/latency.h"

#include "core/parameters.h"
#include "network/node_types.h"

static const struct sz_table *measured_s;

void sz_latency_open(void) { measured_s = sz_parameters("latency.measured_s"); }

double sz_latency_added_s(const struct sz_route *route) {
  if (!measured_s || route->from == route->to)
    return 0;
  const struct sz_node_kind *kind = sz_kind_between(route->from, route->to);
  return route->latency_s - (kind ? kind->latency_s : measured_s->numbers[0]);
}
