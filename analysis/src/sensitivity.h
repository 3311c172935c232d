/* What another network would do to a run, from the runtime's log of its joins: each is as late as
 * the later of its two ways then is. */
#ifndef SZ_SENSITIVITY_H
#define SZ_SENSITIVITY_H

#include <Rinternals.h>

/* For each rank, `last_joins` has its last join and `slacks_s` by how much it ends before the last
 * rank. Returns the added latency that lengthens the run by each of `costs_s`, which must fall; and
 * then the time that twice the bandwidth saves. */
SEXP network_sensitivity(SEXP path, SEXP last_joins, SEXP slacks_s, SEXP costs_s);

#endif
