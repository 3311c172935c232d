/* The trace's communicators, by their numbers. SimGrid has no intercommunicators, so one of both
 * groups stands for each. */
#ifndef SZ_SPY_COMMUNICATORS_H
#define SZ_SPY_COMMUNICATORS_H

#include "spy/replayer/trace.h"

#include <mpi.h>

struct sz_replayed_communicator {
  MPI_Comm handle; /* MPI_COMM_NULL if it has members outside the world */
  bool is_inter;
  int first_partner; /* the rank in it of the remote group's first */
};

/* In the event's variant. That of a root holds the other group, and then the root. */
struct sz_replayed_communicator sz_communicator_at(const struct sz_event *event);

/* The members that follow the event, as a group that the caller frees. */
MPI_Group sz_group_at(const struct sz_trace *trace, const struct sz_event *event);

void sz_open_communicators(struct sz_trace *trace);
void sz_replay_derivation(struct sz_trace *trace, const struct sz_event *event);
void sz_replay_creation(struct sz_trace *trace, const struct sz_event *event);
void sz_replay_freeing(const struct sz_event *event);

#endif
