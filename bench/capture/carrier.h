/* Which TCP connection, if any, carries the messages from rank 0 to rank 1. */
#ifndef SZ_CARRIER_H
#define SZ_CARRIER_H

#include "capture/connections.h"
#include "core/metadata.h"

struct sz_carrier {
  struct sz_connections all;              /* between the two ranks: replies may take another one */
  const struct sz_connection *connection; /* one of them, or NULL */
  const char *absence;                    /* why it is NULL, and what would change that */
};

/* Ranks 0 and 1 call it; rank 0 gets the answer. An open connection proves nothing, since UCX keeps
 * one beside shared memory or RDMA: a few messages are sent to see where they go. */
void sz_carrier_find(struct sz_carrier *carrier, int rank);

/* All that the analysis needs to find the connection's packets, in anyone's capture. */
void sz_carrier_record(const struct sz_carrier *carrier, struct sz_metadata *metadata);

#endif
