/* The critical path of a run, from the runtime's logs of its joins and its calls. */
#ifndef SZ_CRITICAL_PATH_H
#define SZ_CRITICAL_PATH_H

#include <Rinternals.h>

/* Follows the later way back from `last_join`. Returns a list of:
 *   legs     a column for each stay on a rank, or for at most `most_legs` evenly chosen ones: the
 *            rank, when the message to it left, when that landed, and when the path left again
 *   count    the number of all legs
 *   ranks_s  the path's time on each rank, and on its way there
 *   calls_s  a column for each of list_calls(): the path's time in it or on the way to it, and in
 * the computing before it */
SEXP critical_path(SEXP joins_path, SEXP calls_path, SEXP last_join, SEXP rank_count,
                   SEXP most_legs);

#endif
