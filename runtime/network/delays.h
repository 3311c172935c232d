/* Why a packet took as long as it did. */
#ifndef SZ_DELAYS_H
#define SZ_DELAYS_H

#include "accounting/moments.h"
#include "network/paths.h"
#include "network/routes.h"

/* For a message with these costs, which a collective's correction has scaled by `factor`. */
struct sz_tariff sz_tariff_of(const struct sz_rank *from, const struct sz_rank *to,
                              const struct sz_costs *costs, double factor);

struct sz_passage {
  const struct sz_route *route;
  double sent_s, landing_s;
  double on_links_s; /* with the time behind other packets */
  double uplink_s;   /* a part of that */
  bool is_instant;
};

/* Moves the packet's moment to its landing. */
void sz_delays_account(struct sz_moment *moment, struct sz_passage passage);

#endif
