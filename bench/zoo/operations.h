/* The timed operations of the zoo, between a leader that times and a follower that answers.
 * None relies on buffering, so none can deadlock, even if every send is synchronous. */
#ifndef SZ_OPERATIONS_H
#define SZ_OPERATIONS_H

#include <stdbool.h>

enum sz_operation { SZ_PINGPONG, SZ_SEND, SZ_ISEND, SZ_RECV, SZ_OPERATION_COUNT };

extern const char *const SZ_OPERATION_NAMES[SZ_OPERATION_COUNT];

struct sz_pair {
  int peer;
  bool leads;
  int warm_ups; /* round trips of one byte before each sample; at least 1 */
  char *outgoing;
  char *incoming;
};

struct sz_sample {
  enum sz_operation operation;
  int size_bytes;
  double delay_s; /* how late SZ_RECV is posted */
  double start_s;
  double duration_s; /* the round trip, for SZ_PINGPONG */
};

/* Leaves the follower waiting in its next call, and MPI's code in the caches. */
void sz_pair_meet(const struct sz_pair *pair);

/* Both ranks call it with the same operation and size. The leader gets start_s and duration_s. */
void sz_sample_take(const struct sz_pair *pair, struct sz_sample *sample);

/* Gives the follower the leader's copy of the data. */
void sz_pair_share(const struct sz_pair *pair, void *data, int bytes);

#endif
