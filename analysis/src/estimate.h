/* What a collective's schedules take, without SimGrid. The messages have the runtime's
 * costs, flows and queues, on one switch. The mechanisms that refine an exchange
 * (handshake, processor, queues) are left to the simulation. */
#ifndef SZ_ESTIMATE_H
#define SZ_ESTIMATE_H

#include "common/schedules/operations.h"

struct sz_estimate {
  double time_s; /* until the last rank ends, if all begin together */
  double messages;
  double link_bytes; /* the most that enter one node, or leave it */
};

/* The ranks fill the nodes in order, and the first is the root. */
struct sz_estimate sz_estimate(struct sz_method method, int nodes, int ranks_per_node, double bytes,
                               double nic_bytes_per_s);

#endif
