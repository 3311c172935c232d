/* The platform's routes, and what the runtime knows of the load on their links. */
#ifndef SZ_ROUTES_H
#define SZ_ROUTES_H

#include "core/ranks.h"

struct sz_link {
  sg_link_t link;
  int flows;
  double paid_until_s; /* when the small packets so far have had their time on it */
  double busy_until_s; /* when its flows would end, if it alone held them back */
};

struct sz_route {
  sg_host_t from, to;
  double latency_s;
  double bytes_per_s; /* of its narrowest link */
  int link_count;
  struct sz_link *links[]; /* those that flows share */
};

struct sz_route *sz_route(const struct sz_rank *from, const struct sz_rank *to);

double sz_link_bytes_per_s(const struct sz_link *link);

#endif
