/* Routes, and the one account of the load on each of their links. */
#ifndef SZ_LINKS_H
#define SZ_LINKS_H

#include "common/network/heap.h"

#include <stdbool.h>

typedef void sz_event_handler(void *subject);

/* What moves the links' time: SimGrid in the runtime, and a loop of events in an estimate. */
extern struct sz_engine {
  double (*now_s)(void);
  void (*at)(double date_s, sz_event_handler *handler, void *subject);
  double (*bytes_per_s)(void *link);
} sz_engine;

struct sz_link {
  struct sz_heap_entry share; /* while rates are shared out: what each flow would get here */
  void *link; /* SimGrid's; NULL for a limit of the NIC that the topology has no link for */
  double limit_bytes_per_s; /* that limit */
  bool is_per_flow;         /* each flow may have its whole rate */
  int flows;
  double used_bytes_per_s; /* by its flows */
  double paid_until_s;     /* see token_bucket.h */
  double busy_until_s;     /* when its flows would end, if it alone held them back */

  /* While rates are shared out. */
  int unserved_flows;
  struct sz_hop *hops;
};

struct sz_hop {
  struct sz_link *link;
  struct sz_route *route;
  struct sz_hop *next; /* of the same link */
};

struct sz_route {
  struct sz_heap_entry end; /* when its next flow ends */
  void *from, *to;          /* its hosts */
  double latency_s;
  double bytes_per_s; /* of its narrowest link */

  /* Its flows all move at one rate, so each ends at a known value of `moved_bytes`. */
  struct sz_heap flows;
  double used_bytes_per_s; /* by them together */
  double moved_bytes, moved_at_s;

  int shared_count, hop_count;
  struct sz_hop hops[]; /* the links that flows share come first */
};

struct sz_link sz_link_of(void *link, double limit_bytes_per_s, bool is_per_flow);

/* The route must have room for it. Shared links come first. */
void sz_route_add(struct sz_route *route, struct sz_link *link);

static inline double sz_link_bytes_per_s(const struct sz_link *link) {
  return link->link ? sz_engine.bytes_per_s(link->link) : link->limit_bytes_per_s;
}

#endif
