/* Plays a rank's trace as real MPI calls inside SimGrid. SimGrid's own replay knows only
 * MPI_COMM_WORLD; this one keeps communicators, so collectives take the platform's algorithms. */
#ifndef SZ_SPY_REPLAYER_H
#define SZ_SPY_REPLAYER_H

#include "spy/record.h"

#include <mpi.h>

/* What had to be changed to be played. analysis/R/spy_predict.R has a sentence for each. */
enum sz_translation {
  SZ_FIXED_SOURCE,
  SZ_POLLS_AS_WAIT,
  SZ_POLLS_AS_WORK,
  SZ_PROBE_DROPPED,
  SZ_CANCEL_DROPPED,
  SZ_BUFFERED_AS_STARTED,
  SZ_CREATION_AS_BARRIER,
  SZ_KEPT_DURATION,
  SZ_CHAIN_SLOWED,
  SZ_TRANSLATIONS
};

struct sz_buffers {
  char *out;
  char *in;
};

/* On some networks, large exchanges that follow one another at once take turns. */
struct sz_chains {
  double slowdown; /* 1 if they do not */
  double bytes_per_s;
  const int *nodes; /* of each rank */
  int rank;
};

/* Enlarges the messages of such exchanges by the slowdown. Returns their number. */
int64_t sz_slow_chains(struct sz_event *events, const struct sz_event *end,
                       const struct sz_chains *chains);

/* Refuses a size that an int cannot hold. */
int sz_count_of(int64_t bytes);

/* The bytes that the buffers need for `event`, which its blocks follow, up to `end`. */
int64_t sz_collective_room(const struct sz_event *event, const struct sz_event *end, int ranks);

/* `request` is NULL for a blocking one. Returns memory to free when it has ended. */
void *sz_play_collective(const struct sz_event *event, const struct sz_event *end, MPI_Comm comm,
                         struct sz_buffers buffers, MPI_Request *request);

#endif
