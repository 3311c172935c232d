/* The load of a running program, a line at a time. */
#ifndef SZ_SPY_LIVE_H
#define SZ_SPY_LIVE_H

#include "spy/record.h"

/* All zero before the first line. */
struct sz_live {
  struct sz_load sum;
  int64_t *sent_bytes; /* by rank */
  int ranks;
};

/* Shows what happened since the last line. */
void sz_live_show(struct sz_live *live, const char *records);

#endif
