/* Sends and receives. */
#ifndef SZ_SPY_MESSAGES_H
#define SZ_SPY_MESSAGES_H

#include "spy/replayer/requests.h"
#include "spy/replayer/trace.h"

/* For a blocking send or receive, or the start of one. */
void sz_play_message(struct sz_trace *trace, const struct sz_event *event,
                     struct sz_buffers buffers);

#endif
