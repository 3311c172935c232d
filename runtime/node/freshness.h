/* Mechanism `freshness`: bytes that were just written travel more slowly than those that a
 * benchmark sends over and over, since they must come out of the sender's cache. */
#ifndef SZ_FRESHNESS_H
#define SZ_FRESHNESS_H

#include "network/paths.h"

void sz_freshness_open(void);

/* What the one-way time gains if the message is fresh, else 0. `content` is what `address` holds,
 * packed. A trace has no content: its message is fresh if the rank has had the time to write it. */
double sz_freshness_s(const struct sz_rank *from, enum sz_path path, const void *address,
                      const void *content, double bytes);

/* For the trace of a simulated run: SZ_FLAG_FRESH or SZ_FLAG_CLEAN for the rank's last message, or
 * 0 if none has been judged since it was last asked. */
int sz_freshness_take_flag(const struct sz_rank *rank);

/* The replayer gives that flag back, among those of the event that the rank will send next. */
void smpi_zoo_send_as(int flags);

#endif
