/* Where each rank's time went, and how the simulation ended. It is written, as CSV files, into the
 * folder that $SMPI_ZOO_ACCOUNT names. */
#ifndef SZ_ACCOUNT_H
#define SZ_ACCOUNT_H

#include "core/ranks.h"

void sz_account_open(void);

/* The simulation has ended, in whatever way. */
bool sz_account_is_closed(void);

void sz_account_init(const struct sz_rank *rank);
void sz_account_finalize(const struct sz_rank *rank);

/* `name` must outlive the simulation. */
void sz_account_enter(const struct sz_rank *rank, const char *name);
void sz_account_leave(const struct sz_rank *rank);

/* For the replayer, whose calls stand for others: books the calling rank's under this name, until
 * it is NULL. */
void smpi_zoo_book_as(const char *name);

/* The rank's time outside MPI so far. */
double sz_account_computed_s(const struct sz_rank *rank);

/* This much of the rank's computing was a wait for the target's memory. */
void sz_account_contention(const struct sz_rank *rank, double time_s);

/* Some of the current call was timed by SimGrid's own tables. */
void sz_account_uncalibrated(const struct sz_rank *rank);

enum sz_assumption {
  SZ_ASSUMED_WINDOW,
  SZ_ASSUMED_NONBLOCKING,
  SZ_ASSUMED_PACKING,
  SZ_ASSUMED_BUFFERED,
  SZ_ASSUMED_EAGER_BUFFER,
  SZ_ASSUMED_STORAGE,
  SZ_ASSUMED_TRAFFIC,
  SZ_ASSUMPTION_COUNT
};

/* Some rank spent this time by a mechanism that the campaign did not measure. */
void sz_account_assumed(enum sz_assumption mechanism, double time_s);

/* A rank waited outside MPI, as long as it did on this machine. */
void sz_account_waited(double time_s);

/* Adds to the work of threads that no rank's time holds. */
void sz_account_unseen_work(double time_s);

/* Whom the rank waits for, by its number in MPI_COMM_WORLD; negative for anyone. */
void sz_account_awaits(const struct sz_rank *rank, int peer, int tag, bool is_send);

void sz_account_message(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                        double time_s);
void sz_account_abort(const struct sz_rank *rank, int code);
void sz_account_endless_polls(void);

/* Call when a rank has computed, before others run. It ends a simulation that cannot fit. */
void sz_account_memory(const struct sz_rank *rank);

#endif
