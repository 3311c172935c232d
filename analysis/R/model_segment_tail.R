# The last piece sets the bandwidth and is the one that gets extrapolated, yet on a slow link few of
# its samples are large. Two rules keep its many smaller ones from outvoting them.

# The largest sizes get their own piece on little evidence (the AIC of one coefficient), from where
# the bytes that pass for free are this part of a message.
TAIL_PENALTY <- 2
TAIL_MISFIT <- 0.02

# By how much the two, or the three, largest samples must miss the curve, and agree with each other.
MISSED_TAIL_OFFSETS <- c(`3` = 1.06, `2` = 1.12)
MISSED_TAIL_AGREEMENT <- 1.15

# Among the samples of a thinned range, the largest three lie further apart than this.
SPARSE_TAIL_SPAN <- 1.25

# A curve that grows less, such as that of the MPI_Isend call, has no rate to speak of.
BANDWIDTH_BOUND_GROWTH <- 20

# Where the first bytes pass for free, the best line starts below 0 s. The last piece is then held
# at the origin, and its many smaller sizes would set a rate that is too high for all larger ones.
# So the largest sizes get a piece of their own, at the rate that the free line gives them.
with_own_tail <- function(curve, sizes, time_s, weights, hints) {
  last <- nrow(curve)
  rows <- which(sizes >= curve$from_bytes[last])
  if (curve$intercept_s[last] > 0 || length(rows) < 4 * FEWEST_PER_PIECE) {
    return(curve)
  }
  free <- stats::lm.wfit(cbind(1, sizes[rows]), time_s[rows], weights[rows])
  held_residuals <- time_s[rows] - curve_time(curve, sizes[rows])
  gain <- sum(weights[rows] * (held_residuals^2 - free$residuals^2))
  free_bytes <- -free$coefficients[[1]] / free$coefficients[[2]]
  latest <- sizes[length(sizes) + 1 - max(2 * FEWEST_PER_PIECE, length(rows) %/% 10)]
  first <- first_at(sizes, min(free_bytes / TAIL_MISFIT, latest))
  is_wanted <- gain > TAIL_PENALTY && first >= rows[1] + FEWEST_PER_PIECE
  if (!isTRUE(is_wanted) || !may_start(sizes, first, hints$forbidden)) {
    return(curve)
  }
  rows <- rows[rows < first]
  kept <- .Call(C_segment, sizes[rows], time_s[rows], weights[rows], 1L, 0, 1)
  slope <- free$coefficients[[2]] * (1 - free_bytes / min(4 * sizes[first], max(sizes)))
  from_bytes <- c(curve$from_bytes[last], place_break(sizes[first - 1], sizes[first], hints))
  bind_rows(list(curve[-last, ], new_curve(from_bytes, c(kept[2], 0), c(kept[3], slope))))
}

# Stalls slow medium messages much and large ones hardly, which tilts the line. Returns the rows of
# the few largest samples if they agree on a rate that the curve misses.
missed_tail <- function(curve, observed, hints) {
  count <- nrow(observed)
  sizes <- observed$size_bytes
  ends_s <- curve_time(curve, sizes[c(1, count)])
  is_sparse <- count > 3 && sizes[count] >= SPARSE_TAIL_SPAN * sizes[count - 2]
  if (!is_sparse || ends_s[2] < BANDWIDTH_BOUND_GROWTH * ends_s[1]) {
    return(NULL)
  }
  for (taken in names(MISSED_TAIL_OFFSETS)) {
    rows <- seq(to = count, length.out = as.integer(taken))
    time_s <- pmax(observed$time_s[rows], SHORTEST_TIME_S)
    misses <- log(time_s / curve_time(curve, sizes[rows]))
    rates <- sizes[rows] / time_s
    is_missed <- abs(sum(misses > 0) - sum(misses < 0)) == length(rows) &&
      min(abs(misses)) > log(MISSED_TAIL_OFFSETS[[taken]]) &&
      max(rates) < MISSED_TAIL_AGREEMENT * min(rates) &&
      sizes[rows[1] - 1] >= max(curve$from_bytes) && sizes[rows[1] - 1] < sizes[rows[1]]
    if (isTRUE(is_missed) && may_start(sizes, rows[1], hints$forbidden)) {
      return(rows)
    }
  }
}

with_missed_tail <- function(curve, observed, rows, hints) {
  sizes <- observed$size_bytes
  from_bytes <- place_break(sizes[rows[1] - 1], sizes[rows[1]], hints)
  bind_rows(list(curve, new_curve(from_bytes, 0, sum(observed$time_s[rows]) / sum(sizes[rows]))))
}
