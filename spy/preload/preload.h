/* The preloaded library. It is linked with no MPI, so it costs a shell or a launcher nothing, and
 * one build serves programs of several MPI libraries. */
#ifndef SZ_SPY_PRELOAD_H
#define SZ_SPY_PRELOAD_H

#include "common/usage.h"
#include "spy/hooks.h"

extern struct sz_hooks sz_hooks;

/* Where MPI_X leads when another profiling tool defines it. That tool's PMPI_X comes back to us. */
extern sz_function sz_other_tool[SZ_CALL_COUNT];

/* Finds the program's MPI library, and fills the two above. */
void sz_load_recorder(void);

/* The path of one of the spy's files, or NULL. The caller frees it. */
char *sz_installed_path(const char *name);

/* Gives the watcher this process's figures, after which it stops sampling it. A rank that
 * starts sends SZ_UNSEEN_END. */
void sz_send_farewell(enum sz_ending ending);

/* Behind a launcher, lets the watcher write the tables before MPI_Abort brings all to an end. */
void sz_announce_abort(void);

#endif
