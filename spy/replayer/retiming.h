/* Records the replay, if $SMPI_ZOO_TRANSCRIPT names a folder: the trace's own events, at the times
 * that they have in the simulation. */
#ifndef SZ_SPY_RETIMING_H
#define SZ_SPY_RETIMING_H

#include "common/trace.h"

void sz_retiming_open(int rank, int ranks);

/* A call starts now with this event; has ended now, before that one. */
void sz_retime_start(const struct sz_event *first);
void sz_retime_end(const struct sz_event *next);

void sz_retiming_close(void);

#endif
