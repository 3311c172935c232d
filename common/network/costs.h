/* What a lone message takes on each path. The runtime and the estimates of schedules share it. */
#ifndef SZ_COSTS_H
#define SZ_COSTS_H

#include "common/parameters.h"

enum sz_path { SZ_BETWEEN, SZ_INSIDE, SZ_PATH_COUNT };

enum sz_mode { SZ_EAGER, SZ_DETACHED, SZ_SYNCHRONOUS };

/* What a lone message takes, as measured. */
struct sz_costs {
  double one_way_s;
  double per_byte_s; /* the part of one_way_s that grows with the size */
  double send_s, isend_s;
  double recv_s; /* posted late */
};

static inline const struct sz_path_parameters *sz_path(enum sz_path path) {
  return path == SZ_INSIDE ? &sz_parameters->inside : &sz_parameters->between;
}

struct sz_costs sz_curves_costs(const struct sz_path_parameters *curves, double bytes,
                                double factor);

enum sz_mode sz_path_mode(enum sz_path path, double bytes);
struct sz_costs sz_path_costs(enum sz_path path, double bytes, double factor);

/* Without curves of its own, the inside of a node is taken for the network. */
static inline enum sz_path sz_path_between(int from_node, int to_node) {
  return from_node == to_node && sz_parameters->inside.pingpong.count ? SZ_INSIDE : SZ_BETWEEN;
}

/* Unless they were measured to overlap, an eager message's sender and receiver take turns within
 * the one-way time, as in SMPI. */
struct sz_costs sz_eager_costs(enum sz_path path, struct sz_costs costs);

/* A message's load on the links between nodes, and its time on them alone at the measured rate. A
 * size that travels below that rate loads them as more bytes would. */
struct sz_load {
  double bytes, alone_s;
};
struct sz_load sz_link_load(double bytes, double per_byte_s, double bytes_per_s);

#endif
