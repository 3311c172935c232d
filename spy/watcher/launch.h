/* The launch that this watcher belongs to, and its folders. Behind a launcher there is a watcher
 * for each rank, and they meet only in the file system. */
#ifndef SZ_SPY_LAUNCH_H
#define SZ_SPY_LAUNCH_H

#include <stdbool.h>

struct sz_launch {
  int rank;      /* SZ_NO_RANK in front of the launcher */
  int watchers;  /* how many there are, if every rank has one */
  char *name;    /* the same for all of them, and another for the next launch */
  char *output;  /* the user's folder */
  char *records; /* OUTPUT/records/NAME, absolute */
  char *own;     /* the name of this watcher's files there, without their endings */
};

/* `output` may be NULL, for the default. Creates nothing. */
struct sz_launch sz_launch_find(const char *output);

/* Creates the folders, and marks this watcher as running. False, with errno set, if it cannot. */
bool sz_launch_enter(struct sz_launch *launch);

/* Takes the mark away. True for one watcher of the launch: the last. */
bool sz_launch_leave(const struct sz_launch *launch);

/* True for the first watcher that asks, of those whose command failed. */
bool sz_launch_claim_failure(const struct sz_launch *launch);

/* Whether that was only a moment before this watcher last wrote its own file. */
bool sz_launch_has_just_failed(const struct sz_launch *launch);

/* RECORDS/OWN.ENDING; the caller frees it. */
char *sz_launch_path(const struct sz_launch *launch, const char *ending);

#endif
