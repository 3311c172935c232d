/* Copies of this R, for core_side_by_side.R. R's own, in `parallel`, outlive a parent that is
 * killed, and lose their children to processx's handler of SIGCHLD. */
#ifndef SZ_FORK_H
#define SZ_FORK_H

#include <Rinternals.h>

/* The copy's process id; 0 in the copy itself; -1 if none could be made. */
SEXP fork_copy(void);

/* Ends a copy at once. R's own exit would remove the temporary folder that they share. */
SEXP end_copy(void);

/* Whether the copy has ended, after waiting a moment. */
SEXP await_copy(SEXP pid);

#endif
