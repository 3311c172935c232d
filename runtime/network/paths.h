/* Mechanism `inside`: messages inside a node and between nodes each have their own curves and
 * thresholds. */
#ifndef SZ_PATHS_H
#define SZ_PATHS_H

#include "common/network/costs.h"
#include "core/ranks.h"

/* False if the runtime has no curves, and leaves all messages to SMPI. */
static inline bool sz_paths_are_on(void) { return sz_parameters->between.pingpong.count > 0; }

static inline enum sz_path sz_path_of(const struct sz_rank *from, const struct sz_rank *to) {
  return sz_path_between(from->node, to->node);
}

#endif
