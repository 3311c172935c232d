/* What a node's ranks share, as common/network/sharing.h has it. */
#ifndef SZ_SHARING_H
#define SZ_SHARING_H

#include "common/network/sharing.h"
#include "core/ranks.h"

static inline double sz_sharing_hold_s(const struct sz_rank *from, const struct sz_rank *to,
                                       double bytes) {
  return sz_node_hold_s(from->node, to->node, bytes);
}

#endif
