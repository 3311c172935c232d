/* The ranks, and the clock of each. One rank runs at a time, until it waits. */
#ifndef SZ_RANKS_H
#define SZ_RANKS_H

#include <simgrid/forward.h>
#include <stdbool.h>

struct sz_rank {
  int number; /* in MPI_COMM_WORLD */
  int node;
  sg_host_t host;
  double owed_s;         /* spent, but not slept yet: two delays in a row cost the simulator one */
  double packed_until_s; /* see protocols/packing.h */
  struct sz_actor *actor;
  bool is_waiting;
  double waits_from_s; /* it cannot be woken before, since it owed time */
};

extern struct sz_rank *sz_ranks;
extern int sz_rank_count;
extern int sz_node_count;

/* The first rank to call it finds all the others. */
void sz_ranks_open(void);
void sz_rank_open(struct sz_rank *rank);

/* NULL for an actor that is no rank, and between the ranks' turns. */
struct sz_rank *sz_self(void);

/* Between the ranks' turns: until it is called with NULL, sz_self() is this rank, which cannot
 * sleep meanwhile. */
void sz_act_for(struct sz_rank *rank);

/* The first rank on that host, or NULL. */
const struct sz_rank *sz_rank_on(const_sg_host_t host);

double sz_rank_now(const struct sz_rank *rank);

/* Whether its own clock is ahead of the simulation's. */
bool sz_rank_owes(const struct sz_rank *rank);

/* Sleeps what the calling rank owes. It must do so before it looks at others, or acts on them.
 * Returns whether time has passed. */
bool sz_rank_settle(struct sz_rank *rank);

/* Sleeps what the rank owes, and on until it is woken. Returns whether the first sufficed. */
bool sz_rank_wait(struct sz_rank *rank);
void sz_rank_wake(struct sz_rank *rank);

#endif
