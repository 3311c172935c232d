/* Where the ranks sit. Those of a node fill its cores in order, and so its memory domains and its
 * sockets. A node with more ranks than cores has further domains and sockets of the same kind. */
#ifndef SZ_PLACES_H
#define SZ_PLACES_H

#include "core/ranks.h"

struct sz_domain {
  int rank_count;
  int *ranks; /* those whose first core lies in it */
  double cores_in_use;
};

void sz_places_open(void);

const struct sz_domain *sz_domain_of(const struct sz_rank *rank);

/* Mechanism `sockets`: by how much a message takes longer than the intra-node curves say. */
double sz_places_message_factor(const struct sz_rank *from, const struct sz_rank *to, double bytes);

#endif
