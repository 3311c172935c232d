/* Each rank's own moment, as it goes through its calls. See moments.h. */
#ifndef SZ_STRANDS_H
#define SZ_STRANDS_H

#include "accounting/moments.h"
#include "core/ranks.h"

void sz_strands_open(void);

/* Writes strands.csv: each rank's last moment, and for how long it kept others waiting. */
void sz_strands_write(void);

struct sz_moment *sz_strand(const struct sz_rank *rank);

void sz_strand_start(const struct sz_rank *rank);
void sz_strand_end(const struct sz_rank *rank);
void sz_strand_enter(const struct sz_rank *rank);

/* Returns how long the call would last on the ideal network. */
double sz_strand_leave(const struct sz_rank *rank);

/* The call found nothing. Its time is no cause of anything, unless no message comes to end it. */
void sz_strand_poll(const struct sz_rank *rank);

/* The rank goes on only now that it has that outcome, which it has taken in. */
void sz_strand_await(const struct sz_rank *rank, const struct sz_moment *outcome);

/* The rank takes a step for a message or a collective, as it can only inside a call. A call that
 * began by `known_s` is among the moment's causes already. */
void sz_strand_attend(const struct sz_rank *rank, struct sz_moment *moment, double known_s);

/* For what no request stands for: news on some topic reach a rank, and later it depends on them. */
void sz_strand_tell(const struct sz_rank *rank, const void *topic, const struct sz_moment *news);
void sz_strand_heed(const struct sz_rank *rank, const void *topic);

/* The rank waits in a call that SimGrid serves. Its messages are unknown, so it is taken to wait
 * for all ranks that have entered such a call by the time that it leaves. */
void sz_strand_meet(const struct sz_rank *rank);

#endif
