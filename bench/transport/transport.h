/* What really carries the messages between ranks 0 and 1. No library tells, and most fall back to
 * TCP in silence, so it is read from the counters of the sockets and of the RDMA ports. */
#ifndef SZ_TRANSPORT_H
#define SZ_TRANSPORT_H

#include "core/run.h"

/* Collective. Adds Transport, Device and Locked-Memory-Bytes to the run's metadata, and warns. */
void sz_transport_record(struct sz_run *run);

#endif
