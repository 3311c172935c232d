# Covers the sizes with few spans, each of which becomes a row of SimGrid's tables.

MOST_TABLE_ROWS <- 32

# Spans start and end on a grid this fine, and their lengths on it are tried in steps of an eighth.
SPAN_CELLS_PER_DECADE <- 200
SPAN_LENGTHS <- unique(round(1.125^(0:70)))

# How closely the spans follow the one-way time, at `worst` and in the `mean` over the log scale of
# the measured sizes. `slight` holds for a span that joins pieces. The `last` one is
# extrapolated. The `overheads`' misfits are summed over the log scale of a span, so that a corner
# which SMPI cannot express takes few rows.
MISFITS <- c(worst = 0.027, mean = 0.004, slight = 0.004, last = 0.002, overheads = 0.012)

# Where the rows do not suffice, the overheads and the joins give way, by these factors.
SLACKS <- c(1, 2, 4, 8, 32, Inf)

# The first and the last size of each cell, in turn. Every one of `breaks` starts a cell.
cell_ends <- function(breaks, last_bytes) {
  starts <- sort(unique(c(0, breaks, log_grid(1, last_bytes, SPAN_CELLS_PER_DECADE))))
  starts <- starts[starts < last_bytes]
  c(rbind(starts, c(starts[-1] - 1, last_bytes)))
}

# Of the `firsts`, which fall, the last one whose span fits; or else the first.
longest_span <- function(firsts, solve_from) {
  best <- NULL
  bounds <- c(1, length(firsts) + 1)
  while (diff(bounds) > 1) {
    middle <- sum(bounds) %/% 2
    span <- solve_from(firsts[middle])
    if (span$fits) best <- span
    bounds[2 - span$fits] <- middle
  }
  best %||% solve_from(firsts[1])
}

# From the largest sizes down. `cells` has the first cell of each one's `piece`, and of its `side`
# of the walls, and the `widths` of their halves. Gives NULL beyond `most_spans`.
cover_cells <- function(cells, solve, worst, slack, most_spans) {
  spans <- list()
  last <- length(cells$piece)
  while (last > 0 && length(spans) < most_spans) {
    own <- cells$piece[last]
    inside <- last + 1 - SPAN_LENGTHS
    firsts <- c(inside[inside > own], unique(cells$piece[last:cells$side[last]]))
    span <- longest_span(firsts, function(first) {
      points <- (2 * first - 1):(2 * last)
      span <- solve(points)
      joining <- if (first < own) slack * MISFITS[["slight"]] else Inf
      span$fits <- max(span$misfits) <= min(worst, joining, MISFITS[["last"]][!length(spans)]) &&
        max(span$overhead_misfits) <= joining &&
        sum(cells$widths[points] * span$overhead_misfits) <= slack * MISFITS[["overheads"]]
      c(span, first = first)
    })
    spans <- c(list(span), spans)
    last <- span$first - 1
  }
  if (last == 0) spans
}

# `solve(points)` gives a span over these of the `sizes` from cell_ends(): a list with its relative
# `misfits` and `overhead_misfits` there. The model's pieces start at `breaks`, and no span crosses
# those that are `walls`. Each span gains its `from_bytes`.
fewest_spans <- function(sizes, breaks, walls, range_bytes, solve) {
  starts <- sizes[c(TRUE, FALSE)]
  first_cells <- function(cuts) cummax(seq_along(starts) * (starts %in% c(0, cuts)))
  cells <- list(
    piece = first_cells(breaks), side = first_cells(walls),
    widths = rep(diff(log(pmax(c(starts, max(sizes)), 1))) / 2, each = 2)
  )
  widths <- cells$widths * (sizes >= range_bytes[1] & sizes <= range_bytes[2])
  # A table that stays short all the same follows more closely. A row's mean is half of its worst.
  spans <- cover_cells(cells, solve, 2 * MISFITS[["mean"]], 1, MOST_TABLE_ROWS / 2)
  worst <- MISFITS[["worst"]]
  for (slack in SLACKS) {
    if (length(spans)) break
    repeat {
      spans <- cover_cells(cells, solve, worst, slack, if (slack < Inf) MOST_TABLE_ROWS else Inf)
      mean <- sum(widths * unlist(lapply(spans, `[[`, "misfits"))) / sum(widths)
      if (min(mean, worst, na.rm = TRUE) <= MISFITS[["mean"]]) break
      worst <- worst * min(MISFITS[["mean"]] / mean, 0.9)
    }
  }
  lapply(spans, function(span) c(span, from_bytes = starts[span$first]))
}

# The curve of the spans' lines of this `name`.
spans_curve <- function(spans, name) {
  lines <- vapply(spans, `[[`, c(0, 0), name)
  simplify_curve(new_curve(vapply(spans, `[[`, 1, "from_bytes"), lines[1, ], lines[2, ]))
}
