/* Mechanism: each kind of node has the curves of its own campaign. A host's property names its
 * kind; hosts without one are of the main campaign's. */
#ifndef SZ_KINDS_H
#define SZ_KINDS_H

#include "network/paths.h"

/* The kind whose curves hold between two hosts: the slower one. NULL for the main kind. */
const struct sz_node_types_row *sz_kind_between(sg_host_t from, sg_host_t to);

/* As sz_path_costs(), for these two ranks. */
struct sz_costs sz_kind_costs(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                              double factor);

#endif
