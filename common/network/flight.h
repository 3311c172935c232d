/* A packet's time beyond the links. The runtime and the estimates of schedules share it. */
#ifndef SZ_FLIGHT_H
#define SZ_FLIGHT_H

#include "common/network/costs.h"
#include "common/network/links.h"
#include "common/network/sharing.h"

struct sz_departure {
  const struct sz_route *route; /* may be NULL inside a node */
  struct sz_node_queues *from, *to;
  struct sz_load load;
  double transit_s;       /* alone on the measured route, until the receiver's work begins */
  double added_latency_s; /* of this route, beyond the measured one's */
  double hold_s;          /* see sharing.h */
  bool is_instant;        /* it only keeps its place in the order */
};

struct sz_flight {
  double duration_s; /* after its last byte has left the links */
  double overlap_s; /* of the receiver's work with the links, where they leave it too little time */
  double earliest_s; /* the date before which it cannot land */
};

/* Queues a packet that is sent now at its nodes. */
struct sz_flight sz_flight_plan(struct sz_departure departure);

#endif
