/* The calls of a run, reduced in one pass to what a page can hold. inst/page/timeline.js draws it.
 *
 * Both readers return a list of:
 *   window_s  the stretch of time, around the middle of the run, whose calls are all kept
 *   counts    the number of those calls on each rank
 *   calls     their bytes, rank by rank, in ten planes: the ticks since the last call's end and the
 *             call's own ticks, in four bytes each, and its number in two. The window has 2^31
 * ticks total     the number of all calls shape     the rows and columns of `cells`; both 0 if the
 * window is the whole run cells     a byte for each: its main class of calls times 64, plus its
 * time in MPI in 63rds */
#ifndef SZ_TIMELINE_H
#define SZ_TIMELINE_H

#include <Rinternals.h>

/* The `name` and the `class` of each call, by its number. The last stands for any other. */
SEXP list_calls(void);

/* From the runtime's log. The result has at most `most_bytes`. */
SEXP simulated_timeline(SEXP path, SEXP rank_count, SEXP span_s, SEXP most_bytes);

/* From a spy's trace for each rank, whose times count from its one of `starts_s`. */
SEXP traced_timeline(SEXP paths, SEXP starts_s, SEXP span_s, SEXP most_bytes);

#endif
