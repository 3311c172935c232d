/* Mechanism: bytes that were just written travel more slowly than those that a benchmark sends over
 * and over, since they must come out of the sender's cache. */
#ifndef SZ_FRESHNESS_H
#define SZ_FRESHNESS_H

#include "paths.h"

void sz_freshness_open(void);

/* What the one-way time gains if the program's message is fresh, else 0. `packed` is its content;
 * or NULL, as in a trace, and then it is fresh if the rank has had the time to write it. */
double sz_freshness_s(const struct sz_rank *from, enum sz_path path, const void *address,
                      const void *packed, double bytes);

#endif
