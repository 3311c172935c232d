/* Counts the time that small messages lose in rare, long waits, such as for a lost packet. Most of
 * them fall on warm-ups, which no table holds. No MPI here. */
#ifndef SZ_STALLS_H
#define SZ_STALLS_H

#include "core/metadata.h"

enum { SZ_STALLS_BELOW_BYTES = 10000 };

struct sz_stall_sum {
  long count;
  double lost_s;
  double longest_s;
};

struct sz_stalls {
  struct sz_stall_sum brief; /* as short as a scheduler's turn */
  struct sz_stall_sum lasting;
  double smooth_s; /* the time without them */
};

/* One sample with its warm-ups, which took took_s. A slow link may hold it up for queued_s, behind
 * the bytes of earlier ones. */
void sz_stalls_add(struct sz_stalls *stalls, double took_s, double expected_s, double queued_s);

void sz_stalls_record(const struct sz_stalls *stalls, struct sz_metadata *metadata);

#endif
