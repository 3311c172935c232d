/* Calls too short to time one by one, timed in loops: MPI_Wtime, a failing MPI_Iprobe, a failing
 * MPI_Test, and a bare ping-pong of one byte, against which the zoo's own samples are checked. */
#ifndef SZ_CALLS_H
#define SZ_CALLS_H

#include "core/campaign.h"
#include "zoo/operations.h"

#define SZ_CALLS_HEADER "call,count,start_s,duration_s"

/* Both ranks call it. The leader adds a row for each call to its table. */
void sz_calls_measure(const struct sz_pair *pair, struct sz_table *table);

#endif
