/* Entering and leaving MPI: where a rank's computing is timed, and its time is accounted for. */
#ifndef SZ_CALLS_H
#define SZ_CALLS_H

#include "core/ranks.h"
#include "kernel/relink.h"

void sz_calls_open(void);

/* The calling rank has left MPI_Init; has left MPI_Finalize. */
void sz_calls_start(void);
void sz_calls_stop(void);

/* Every PMPI_ function that the runtime defines runs between these two. `name` is a literal such
 * as "MPI_Bcast". They nest, and only the outermost pair counts. */
void sz_enter(const char *name);
void sz_leave(void);

/* The calling rank, if it runs its program's own code; or NULL. */
struct sz_rank *sz_computing_rank(void);

/* Around a call and its recording, none of which counts as computing. The first returns the calling
 * rank; or NULL, and does nothing, unless that rank was computing. */
struct sz_rank *sz_pause_computing(void);
void sz_resume_computing(void);

/* Around a part of a call that SimGrid serves. */
void sz_hand_to_simgrid(void);
void sz_take_from_simgrid(void);

#endif
