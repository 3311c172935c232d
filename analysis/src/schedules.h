/* The collectives' algorithms and their estimates, for R. */
#ifndef SZ_SCHEDULES_H
#define SZ_SCHEDULES_H

#include <Rinternals.h>

/* A list for each row of common/schedules. */
SEXP list_algorithms(void);

/* `parameters` names the runtime's file. The other vectors have an element for each estimate, and
 * the result a column: its time and its messages. */
SEXP estimate_schedules(SEXP parameters, SEXP nic_bytes_per_s, SEXP operations, SEXP algorithms,
                        SEXP nodes, SEXP ranks_per_node, SEXP bytes);

#endif
