/* One collective call, as all its ranks share it. Each leaves a copy of its data on arriving, runs
 * its schedule, and takes its result from the others' copies. A schedule lets no rank end before
 * those that it depends on have begun, so the values are right whichever algorithm runs. */
#ifndef SZ_MEETING_H
#define SZ_MEETING_H

#include "collectives/buffers.h"

#include <simgrid/forward.h>

struct sz_meeting_key {
  long context;
  long number;     /* of the call, on its communicator */
  long repetition; /* of a persistent one */
};

struct sz_packed {
  void *data; /* NULL for folded data */
  double bytes;
  int destination; /* among neighbours */
};

struct sz_share {
  bool has_arrived;
  int block_count;
  struct sz_packed *blocks;
  char *memory, *vector; /* a reduction's elements, in their own type */
};

struct sz_meeting {
  struct sz_meeting_key key;
  const char *name;
  int root, size, remaining;
  double latest_arrival_s;

  int combined;              /* the shares before this one hold the reduction up to themselves */
  sg_sem_t turn;             /* to combine, since a user's operator may let other ranks run */
  int timed_count;           /* of that operator's calls */
  double timed_s;            /* their real time */
  double most_reduced_bytes; /* by one rank's schedule */

  struct sz_share shares[];
};

/* Ends the run if another rank made a different call, or named another root. */
struct sz_meeting *sz_meeting_join(struct sz_meeting_key key, const char *name, int root, int rank,
                                   int size);
void sz_meeting_leave(struct sz_meeting *meeting);

/* Another rank's share. */
struct sz_share *sz_meeting_share(struct sz_meeting *meeting, int rank);

/* `destinations` may be NULL. */
void sz_give_blocks(struct sz_share *share, struct sz_blocks blocks, const int *destinations);

/* Takes block `index` of that rank's share. Ends the run if it does not fit. */
void sz_take_block(struct sz_meeting *meeting, int rank, int index, struct sz_block block);

#endif
