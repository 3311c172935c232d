#include "network/node_types.h"

#include "core/fail.h"

#include <simgrid/host.h>
#include <stdio.h>
#include <stdlib.h>

/* The main kind comes first. */
static struct sz_node_kind *kinds;
static int kind_count;

void sz_kinds_open(void) {
  const struct sz_table *routes = sz_parameters("kinds.routes");
  if (!routes)
    return;
  kind_count = routes->rows;
  kinds = sz_zeroed((size_t)kind_count, sizeof *kinds);
  for (int number = 0; number < kind_count; number++) {
    kinds[number].latency_s = sz_cell(routes, number, 0);
    kinds[number].bytes_per_s = sz_cell(routes, number, 1);
    char prefix[32];
    snprintf(prefix, sizeof prefix, "kind%d.", number);
    for (enum sz_path path = 0; path < SZ_PATH_COUNT; path++)
      kinds[number].curves[path] = sz_path_curves(prefix, path);
  }
}

static const struct sz_node_kind *kind_of(sg_host_t host) {
  const char *word = sg_host_get_property_value(host, "smpi-zoo/kind");
  long number = word ? strtol(word, NULL, 10) : 0;
  return &kinds[number > 0 && number < kind_count ? number : 0];
}

static bool is_slower(const struct sz_node_kind *one, const struct sz_node_kind *other) {
  return one->bytes_per_s < other->bytes_per_s ||
         (one->bytes_per_s == other->bytes_per_s && one->latency_s > other->latency_s);
}

const struct sz_node_kind *sz_kind_between(sg_host_t from, sg_host_t to) {
  if (!kinds)
    return NULL;
  const struct sz_node_kind *sender = kind_of(from);
  const struct sz_node_kind *receiver = kind_of(to);
  const struct sz_node_kind *slower = is_slower(sender, receiver) ? sender : receiver;
  return slower == kinds ? NULL : slower;
}

struct sz_costs sz_kind_costs(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                              double factor) {
  enum sz_path path = sz_path_of(from, to);
  const struct sz_node_kind *kind = sz_kind_between(from->host, to->host);
  if (kind && kind->curves[path].pingpong)
    return sz_curves_costs(&kind->curves[path], bytes, factor);
  return sz_path_costs(path, bytes, factor);
}
