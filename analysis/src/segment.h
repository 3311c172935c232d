#ifndef SZ_SEGMENT_H
#define SZ_SEGMENT_H

#include <Rinternals.h>

/* x is sorted. A piece may begin at each of `starts` (indices from 1, the first being 1) at the
 * cost of its penalty, and must where that is negative. It then holds all points up to the index
 * in `shortest_ends`, and its line is not negative at 0 or, for the last piece, at the x in
 * `roots`. Returns a matrix with a row for each piece: the position in `starts` where it begins,
 * its intercept and its slope. */
SEXP segment(SEXP x, SEXP y, SEXP weight, SEXP starts, SEXP penalties, SEXP shortest_ends,
             SEXP roots);

#endif
