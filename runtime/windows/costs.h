/* Mechanism: one-sided calls have their own measured times. Where a campaign has none, they follow
 * from those of messages, as if each step were one. */
#ifndef SZ_WINDOW_COSTS_H
#define SZ_WINDOW_COSTS_H

#include "network/paths.h"

enum sz_access_kind { SZ_PUT, SZ_GET, SZ_ACCUMULATE, SZ_GET_ACCUMULATE, SZ_ATOMIC };

/* An access is a request to the target, and an answer: the data, or an acknowledgement. */
struct sz_access_costs {
  struct sz_costs request, answer;
};

/* The first access since a synchronisation takes the measured time. The work for those that follow
 * it may be longer than that. */
struct sz_access_costs sz_access_costs(enum sz_access_kind kind, const struct sz_rank *origin,
                                       const struct sz_rank *target, double bytes, bool is_first);

bool sz_window_is_measured(const struct sz_rank *origin, const struct sz_rank *target);

/* Whether accesses and locks wait for the target to be inside MPI. */
bool sz_window_needs_target(const struct sz_rank *origin, const struct sz_rank *target);

/* Whether a fence and MPI_Win_complete wait for acknowledgements. */
bool sz_window_confirms(const struct sz_rank *origin, const struct sz_rank *target);

/* One message of each kind of synchronisation. */
double sz_fence_round_s(const struct sz_rank *from, const struct sz_rank *to);
double sz_post_notice_s(const struct sz_rank *from, const struct sz_rank *to);
double sz_lock_step_s(const struct sz_rank *from, const struct sz_rank *to);

#endif
