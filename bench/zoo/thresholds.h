/* Finds, to the byte, the sizes at which the MPI library changes the way that it sends.
 *   eager        the message travels at once
 *   detached     MPI_Send returns at once, but the message waits for its receive
 *   synchronous  MPI_Send itself waits for the receive */
#ifndef SZ_THRESHOLDS_H
#define SZ_THRESHOLDS_H

#include "core/campaign.h"
#include "zoo/pilot.h"

enum { SZ_NO_SUCH_MODE = -1 };

struct sz_thresholds {
  int detached_from_bytes;    /* or SZ_NO_SUCH_MODE; smaller messages are eager */
  int synchronous_from_bytes; /* or SZ_NO_SUCH_MODE */
};

#define SZ_THRESHOLDS_HEADER "question,size_bytes,delay_s,answer"

/* Both ranks call it and get the same result. The leader logs each trial in its table, if any.
 * Telling detached from eager takes many messages, and so has a limit of its own. */
struct sz_thresholds sz_thresholds_find(const struct sz_pair *pair, const struct sz_pilot *pilot,
                                        int limit_bytes, int detached_limit_bytes,
                                        struct sz_table *trials);

#endif
