/* Mechanism: messages inside a node and between nodes each have their own curves and thresholds. */
#ifndef SZ_PATHS_H
#define SZ_PATHS_H

#include "common/parameters.h"
#include "core/ranks.h"

enum sz_path { SZ_BETWEEN, SZ_INSIDE, SZ_PATH_COUNT };

enum sz_mode { SZ_EAGER, SZ_DETACHED, SZ_SYNCHRONOUS };

/* What a lone message takes, as measured. */
struct sz_costs {
  double one_way_s;
  double per_byte_s; /* the part of one_way_s that grows with the size */
  double send_s, isend_s;
  double recv_s; /* posted late */
};

/* False if the runtime has no curves, and leaves all messages to SMPI. */
bool sz_paths_are_on(void);

/* Without curves of its own, the inside of a node is taken for the network. */
enum sz_path sz_path_of(const struct sz_rank *from, const struct sz_rank *to);

static inline const struct sz_path_parameters *sz_path(enum sz_path path) {
  return path == SZ_INSIDE ? &sz_parameters->inside : &sz_parameters->between;
}

struct sz_costs sz_curves_costs(const struct sz_path_parameters *curves, double bytes,
                                double factor);

enum sz_mode sz_path_mode(enum sz_path path, double bytes);
struct sz_costs sz_path_costs(enum sz_path path, double bytes, double factor);

#endif
