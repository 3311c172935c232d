/* Which algorithm a call takes, and with which correction. */
#ifndef SZ_CHOICE_H
#define SZ_CHOICE_H

#include "common/schedules/operations.h"

struct sz_choice {
  struct sz_method method;
  double factor;
  double contention; /* the part of the factor that stands for switches that were not seen */
};

/* `bytes` is the whole vector, or one rank's block. The answer comes from the operation's rows of
 * collectives.choices if there are any, and else from the rules of the campaign's library. */
struct sz_choice sz_choose(enum sz_operation operation, double bytes, int ranks, int nodes);

#endif
