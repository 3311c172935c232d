/* Flows share the links with max-min fairness, as SimGrid's do.
 *
 * Exactly, all rates are shared out anew whenever a flow starts or ends. The shortcut lets that
 * wait for a small part of the flow's duration, so that one pass serves many such changes.
 * Meanwhile a route keeps its rate, and a new one gets what is unused: no link ever carries too
 * much. */
#ifndef SZ_FLOWS_H
#define SZ_FLOWS_H

#include "common/network/links.h"

/* A link's rate has changed. */
void sz_flows_share_anew(void);

bool sz_flows_cross(const struct sz_route *route);

/* The flow holds its links from now, and moves from `from_s`. `when_done` may be NULL. */
void sz_flow_start(struct sz_route *route, double bytes, double from_s, sz_event_handler *when_done,
                   void *subject);

#endif
