/* The ranks that run an algorithm together, and the steps that it appends to a schedule. */
#ifndef SZ_TEAM_H
#define SZ_TEAM_H

#include "common/schedules/schedule.h"

enum { SZ_NOBODY = -1 };

/* A communicator's ranks, node by node. */
struct sz_nodes {
  int count;
  int *of_rank;
  int *position; /* of each rank inside its node */
  int *ranks;
  int *starts; /* of each node in `ranks`, and the end */
};

/* From the node of each rank, in any numbering. `room` has 4 * ranks + 1 zeros, and must last. */
struct sz_nodes sz_group_by_node(const int *node_of, int ranks, int *room);

/* A team's members are numbered from 0, and its root is `root`. */
struct sz_team {
  struct sz_schedule *schedule;
  int size;
  int me;
  int root;
  const int *ranks;             /* of the members in the communicator; NULL if they are all of it */
  const struct sz_nodes *nodes; /* instead of `ranks`, if each member speaks for a node */
  int root_rank;                /* speaks for its node; elsewhere the first rank does */
  double bytes;                 /* of the whole vector, or of one rank's block */
  const double *sizes;          /* of each rank's block, if they differ */
  const double *received;       /* in an uneven alltoall, where `sizes` is what this rank sends */
};

/* The same team, with blocks of this size. */
struct sz_team sz_team_with(const struct sz_team *team, double bytes);

/* Members in a circle. */
static inline int sz_wrap(const struct sz_team *team, int member) {
  return (member % team->size + team->size) % team->size;
}

/* The bytes in the blocks of `count` members, from `first` on around the circle. */
double sz_blocks_bytes(const struct sz_team *team, int first, int count);

/* Either member may be SZ_NOBODY. */
void sz_step_exchange(const struct sz_team *team, int to, double bytes, int from);
void sz_step_send(const struct sz_team *team, int to, double bytes);
void sz_step_receive(const struct sz_team *team, int from);

/* Exchanges that make one round. */
struct sz_exchange {
  double bytes;
  int to, from;
};
void sz_step_exchanges(const struct sz_team *team, const struct sz_exchange *exchanges, int count);

void sz_step_reduce(const struct sz_team *team, double bytes);
void sz_step_copy(const struct sz_team *team, double bytes);

#endif
