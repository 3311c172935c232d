/* The trace's communicators, by their numbers. */
#ifndef SZ_SPY_COMMUNICATORS_H
#define SZ_SPY_COMMUNICATORS_H

#include "spy/replayer/trace.h"

#include <mpi.h>

/* MPI_COMM_NULL for one that could not be played, such as one with members outside the world. */
MPI_Comm sz_played_communicator(const struct sz_event *event);

void sz_play_creation(const struct sz_trace *trace, const struct sz_event *event);
void sz_play_freeing(const struct sz_event *event);

#endif
