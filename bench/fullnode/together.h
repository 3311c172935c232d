/* Times an action from a moment that all members agree on, to the end of the slowest. A barrier
 * would let them go at different times, and its skew would count. The first member leads. */
#ifndef SZ_TOGETHER_H
#define SZ_TOGETHER_H

#include "fullnode/actions.h"

/* How a rank's clock stands to rank 0's. It starts as zeros. */
struct sz_offset {
  double first_at_s, first_s;
  double latest_at_s, latest_s;
};

struct sz_together {
  const struct sz_layout *layout;
  struct sz_buffers buffers;
  struct sz_offset *offset;
  double notice_s; /* between the leader's order and the start; it adapts to what is needed */
};

/* All members. Clocks drift, so call it before each turn. */
void sz_together_set_clocks(struct sz_together *together);

/* The leader. One call, after which no member sends anything for quiet_s from its start, so that
 * those that end early do not disturb the others. NaN if a member heard of it too late. */
double sz_together_call(struct sz_together *together, int action, int bytes, double quiet_s);

enum { SZ_WHOLE_SERIES = 16 };

/* The leader. What a call takes after its rehearsals, in a series of at most so many calls. */
double sz_together_sample(struct sz_together *together, int action, int bytes, int most_calls);

/* The other members follow the leader until it dismisses them. */
void sz_together_follow(struct sz_together *together);
void sz_together_dismiss(struct sz_together *together);

#endif
