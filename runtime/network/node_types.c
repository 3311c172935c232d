#include "network/node_types.h"

#include <simgrid/host.h>
#include <stdlib.h>

static const struct sz_node_types_row *type_of(sg_host_t host) {
  const char *word = sg_host_get_property_value(host, "smpi-zoo/kind");
  long number = word ? strtol(word, NULL, 10) : 0;
  return &sz_parameters->kinds.rows[number > 0 && number < sz_parameters->kinds.count ? number : 0];
}

static bool is_slower(const struct sz_node_types_row *one, const struct sz_node_types_row *other) {
  return one->bandwidth_bytes_per_s < other->bandwidth_bytes_per_s ||
         (one->bandwidth_bytes_per_s == other->bandwidth_bytes_per_s &&
          one->latency_s > other->latency_s);
}

const struct sz_node_types_row *sz_node_type_between(sg_host_t from, sg_host_t to) {
  if (!sz_parameters->kinds.count)
    return NULL;
  const struct sz_node_types_row *sender = type_of(from);
  const struct sz_node_types_row *receiver = type_of(to);
  const struct sz_node_types_row *slower = is_slower(sender, receiver) ? sender : receiver;
  return slower == sz_parameters->kinds.rows ? NULL : slower;
}

struct sz_costs sz_node_type_costs(const struct sz_rank *from, const struct sz_rank *to,
                                   double bytes, double factor) {
  enum sz_path path = sz_path_of(from, to);
  const struct sz_node_types_row *type = sz_node_type_between(from->host, to->host);
  const struct sz_path_parameters *own = !type               ? NULL
                                         : path == SZ_INSIDE ? &type->inside
                                                             : &type->between;
  return sz_curves_costs(own && own->pingpong.count ? own : sz_path(path), bytes, factor);
}
