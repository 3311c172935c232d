/* Optimal partitioning (Jackson et al., 2005) of weighted points into affine pieces that neither
 * fall nor go below zero. */
#include "segment.h"

#include <R.h>
#include <math.h>
#include <stdbool.h>

/* Centred sums, since raw ones cancel to nothing over nine decades of sizes. */
struct moments {
  double weight, mean_x, mean_y, xx, xy, yy;
};

struct line {
  double intercept, slope, cost;
};

static void merge(struct moments *into, const struct moments *other) {
  double weight = into->weight + other->weight;
  double part = other->weight / weight;
  double dx = other->mean_x - into->mean_x;
  double dy = other->mean_y - into->mean_y;
  double cross = into->weight * part;
  into->xx += other->xx + cross * dx * dx;
  into->xy += other->xy + cross * dx * dy;
  into->yy += other->yy + cross * dy * dy;
  into->mean_x += part * dx;
  into->mean_y += part * dy;
  into->weight = weight;
}

/* The best line that does not fall, and is not negative at `root`. */
static struct line best_line(const struct moments *m, double root) {
  struct line line = {.slope = m->xx > 0 && m->xy > 0 ? m->xy / m->xx : 0};
  line.intercept = m->mean_y - line.slope * m->mean_x;
  if (line.intercept + line.slope * root < 0) {
    double arm = m->mean_x - root;
    double spread = m->xx + m->weight * arm * arm;
    line.slope = spread > 0 ? fmax(0, (m->xy + m->weight * arm * m->mean_y) / spread) : 0;
    line.intercept = 0 - line.slope * root;
  }
  double offset = m->mean_y - line.intercept - line.slope * m->mean_x;
  line.cost = m->yy - line.slope * (2 * m->xy - line.slope * m->xx) + m->weight * offset * offset;
  return line;
}

/* The cell's last point, counted from 1. */
static int cell_end(SEXP x, SEXP starts, int cell) {
  return cell + 1 < LENGTH(starts) ? INTEGER(starts)[cell + 1] - 1 : LENGTH(x);
}

static struct moments *gather_cells(SEXP x, SEXP y, SEXP weight, SEXP starts) {
  int cell_count = LENGTH(starts);
  const double *xs = REAL(x);
  const double *ys = REAL(y);
  const double *weights = REAL(weight);
  struct moments *cells = (struct moments *)R_alloc((size_t)cell_count, sizeof *cells);
  for (int cell = 0; cell < cell_count; cell++) {
    int end = cell_end(x, starts, cell);
    cells[cell] = (struct moments){0};
    for (int i = INTEGER(starts)[cell] - 1; i < end; i++)
      merge(&cells[cell], &(struct moments){weights[i], xs[i], ys[i], 0, 0, 0});
  }
  return cells;
}

struct choice {
  double total; /* of the best partition of the cells up to here */
  int first;    /* the first cell of its last piece */
  struct line line;
};

/* For each cell, what holds for a piece that starts there. */
struct rules {
  const double *penalties;
  const double *roots;
  const int *shortest_ends;
  int point_count;
};

static struct choice choose_last_piece(const struct moments *cells, const struct choice *best,
                                       const struct rules *rules, int last, int end) {
  const double *penalties = rules->penalties;
  struct choice choice = {.total = INFINITY};
  struct moments piece = {0};
  for (int first = last; first >= 0; first--) {
    merge(&piece, &cells[first]);
    bool is_pinned = first == 0 || penalties[first] < 0;
    struct line line = best_line(&piece, end == rules->point_count ? rules->roots[first] : 0);
    double total = line.cost + (first ? best[first - 1].total + fmax(0, penalties[first]) : 0);
    /* A short piece is a last resort, for when two pins leave nothing else. */
    if (end < rules->shortest_ends[first])
      total += 1e9;
    if (total < choice.total)
      choice = (struct choice){total, first, line};
    if (is_pinned)
      break;
  }
  return choice;
}

SEXP segment(SEXP x, SEXP y, SEXP weight, SEXP starts, SEXP penalties, SEXP shortest_ends,
             SEXP roots) {
  int cell_count = LENGTH(starts);
  const struct moments *cells = gather_cells(x, y, weight, starts);
  struct rules rules = {REAL(penalties), REAL(roots), INTEGER(shortest_ends), LENGTH(x)};
  struct choice *best = (struct choice *)R_alloc((size_t)cell_count, sizeof *best);
  for (int last = 0; last < cell_count; last++)
    best[last] = choose_last_piece(cells, best, &rules, last, cell_end(x, starts, last));

  int rows = 0;
  for (int last = cell_count - 1; last >= 0; last = best[last].first - 1)
    rows++;
  SEXP pieces = PROTECT(allocMatrix(REALSXP, rows, 3));
  for (int last = cell_count - 1, row = rows - 1; last >= 0; last = best[last].first - 1, row--) {
    REAL(pieces)[row] = best[last].first + 1;
    REAL(pieces)[row + rows] = best[last].line.intercept;
    REAL(pieces)[row + 2 * rows] = best[last].line.slope;
  }
  UNPROTECT(1);
  return pieces;
}
