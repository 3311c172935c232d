/* Mechanism `kinds`: each node type has the curves of its own campaign. A host's property names its
 * type; hosts without one are of the main campaign's. */
#ifndef SZ_NODE_TYPES_H
#define SZ_NODE_TYPES_H

#include "network/paths.h"

/* The type whose curves hold between two hosts: the slower one. NULL for the main type. */
const struct sz_node_types_row *sz_node_type_between(sg_host_t from, sg_host_t to);

/* As sz_path_costs(), for these two ranks. */
struct sz_costs sz_node_type_costs(const struct sz_rank *from, const struct sz_rank *to,
                                   double bytes, double factor);

#endif
