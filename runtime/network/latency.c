#include "network/latency.h"

#include "common/parameters.h"
#include "network/node_types.h"

double sz_latency_added_s(const struct sz_route *route) {
  if (!sz_parameters->latency.is_given || route->from == route->to)
    return 0;
  const struct sz_node_types_row *type = sz_node_type_between(route->from, route->to);
  return route->latency_s - (type ? type->latency_s : sz_parameters->latency.measured_s);
}
