/* The platform's routes, and the one account of the load on each of their links. */
#ifndef SZ_ROUTES_H
#define SZ_ROUTES_H

#include "core/heap.h"
#include "core/ranks.h"

struct sz_link {
  struct sz_heap_entry share; /* while rates are shared out: what each flow would get here */
  sg_link_t link;             /* NULL for a limit of the NIC that the topology has no link for */
  double limit_bytes_per_s;   /* that limit */
  bool is_per_flow;           /* each flow may have its whole rate */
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
  sg_host_t from, to;
  double latency_s;
  double bytes_per_s; /* of its narrowest link */

  /* Its flows all move at one rate, so each ends at a known value of `moved_bytes`. */
  struct sz_heap flows;
  double used_bytes_per_s; /* by them together */
  double moved_bytes, moved_at_s;

  int shared_count, hop_count;
  struct sz_hop hops[]; /* the links that flows share come first */
};

struct sz_route *sz_route(const struct sz_rank *from, const struct sz_rank *to);

double sz_link_bytes_per_s(const struct sz_link *link);

#endif
