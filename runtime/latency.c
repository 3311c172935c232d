#include "latency.h"

#include "parameters.h"

static const struct sz_table *measured_s;

void sz_latency_open(void) { measured_s = sz_parameters("latency.measured_s"); }

double sz_latency_added_s(const struct sz_route *route) {
  return measured_s && route->from != route->to ? route->latency_s - measured_s->numbers[0] : 0;
}
