/* Which algorithm an MPI library takes by its own default rules. */
#ifndef SZ_LIBRARIES_H
#define SZ_LIBRARIES_H

#include "common/schedules/operations.h"

/* Stands for these rules where a model names an algorithm. */
#define SZ_LIBRARY_RULES "library"

/* Takes an algorithm's name, or those rules: Open MPI's if it was measured, and else MPICH's.
 * `bytes` is the whole vector, or one rank's block. An unknown name ends the run. */
struct sz_method sz_resolve_method(enum sz_operation operation, const char *name, double bytes,
                                   int ranks, int nodes);

#endif
