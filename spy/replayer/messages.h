/* Sends, receives and probes. */
#ifndef SZ_SPY_MESSAGES_H
#define SZ_SPY_MESSAGES_H

#include "spy/replayer/trace.h"

/* For a blocking send or receive, or the start of one. */
void sz_replay_message(struct sz_trace *trace, const struct sz_event *event);

void sz_replay_probe(const struct sz_event *event);

/* Lets the library advance its transfers, as a poll that finds nothing does. */
void sz_replay_poll(void);

/* The buffer of buffered sends. */
void sz_attach_buffer(const struct sz_trace *trace);
void sz_replay_detach(const struct sz_trace *trace);

#endif
