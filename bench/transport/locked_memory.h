/* RDMA pins its buffers, so a low limit on locked memory makes MPI fail, hang, or fall back to TCP.
 * No MPI here. */
#ifndef SZ_LOCKED_MEMORY_H
#define SZ_LOCKED_MEMORY_H

#include <stdbool.h>

/* What this process may lock; INFINITY without a limit. */
double sz_locked_memory_bytes(void);

bool sz_is_little_locked_memory(double bytes);

/* Emits the event `rdma` if this node has an active port. A library may hang in MPI_Init, so call
 * it before. */
void sz_locked_memory_tell(void);

#endif
