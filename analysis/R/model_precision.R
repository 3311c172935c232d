# How well each piece is known, and whether that meets the goal.

# Samples that are close in time share their luck, so whole periods of the run are left out in
# turn. Fewer, longer ones withstand slower wandering; more would give tighter intervals.
TIME_BLOCKS <- 8

# The weights are estimated from windows of the same samples, which a jackknife with fixed weights
# cannot see. That adds about 4 / (a window's degrees of freedom) to the variance.
WEIGHTS_INFLATION <- 1.15

time_blocks <- function(start_s) {
  count <- length(start_s)
  if (count < 2 * TIME_BLOCKS) {
    return(seq_len(count))
  }
  # Other tools record no time: every sample then stands alone, and any split will do.
  if (all(start_s == start_s[1])) {
    return(seq_len(count) %% TIME_BLOCKS)
  }
  findInterval(start_s, quantile(start_s, seq_len(TIME_BLOCKS - 1) / TIME_BLOCKS, names = FALSE))
}

# The delete-a-block jackknife of a weighted line. One more replicate leaves out the `doubtful`
# observations, which may belong to a neighbour. The error of its time at a size is
# sqrt(centre_error_s^2 + (slope_error_s_per_byte * (size - centre_bytes))^2).
line_errors <- function(size_bytes, time_s, weights, start_s, doubtful) {
  errors <- list(
    observations = length(size_bytes), degrees_of_freedom = NA_real_, centre_bytes = NA_real_,
    centre_error_s = NA_real_, slope_error_s_per_byte = NA_real_
  )
  if (length(size_bytes) < 3) {
    return(errors)
  }
  origin <- stats::weighted.mean(size_bytes, weights)
  x <- size_bytes - origin
  y <- time_s - stats::weighted.mean(time_s, weights)
  terms <- weights * cbind(1, x, y, x * x, x * y)
  sums <- rowsum(terms, time_blocks(start_s))
  blocks <- nrow(sums)
  if (blocks < 2) {
    return(errors)
  }
  left_out <- rbind(sums, colSums(terms[doubtful, , drop = FALSE]), 0)
  rest <- rep(colSums(sums), each = blocks + 2) - left_out
  spread <- rest[, 4] - rest[, 2]^2 / rest[, 1]
  has_slope <- spread > 1e-9 * sum(sums[, 4]) & size_bytes[1] < size_bytes[length(x)]
  slope <- ifelse(has_slope, (rest[, 5] - rest[, 2] * rest[, 3] / rest[, 1]) / spread, 0)
  level <- (rest[, 3] - slope * rest[, 2]) / rest[, 1]
  lines <- cbind(level, slope)
  covariance <- WEIGHTS_INFLATION * stats::cov(lines[seq_len(blocks), ]) * (blocks - 1)^2 / blocks +
    tcrossprod(lines[blocks + 1, ] - lines[blocks + 2, ])
  shift <- if (covariance[2, 2] > 0) -covariance[1, 2] / covariance[2, 2] else 0
  errors[-1] <- list(
    min(blocks - 1, length(x) - 2), origin + shift,
    sqrt(max(covariance[1, 1] + shift * covariance[1, 2], 0)), sqrt(covariance[2, 2])
  )
  errors
}

# The rows of `sizes`, which are sorted, that each piece holds.
piece_rows <- function(curve, sizes) {
  firsts <- first_at(sizes, curve$from_bytes)
  Map(seq.int, firsts, length.out = diff(c(firsts, length(sizes) + 1L)))
}

# The first and last size of each piece, within the measured range.
piece_ends <- function(curve, range_bytes) {
  from_bytes <- pmax(curve$from_bytes, range_bytes[1])
  data.frame(from_bytes, to_bytes = pmax(c(curve_breaks(curve) - 1, range_bytes[2]), from_bytes))
}

student_factor <- function(pieces, level) stats::qt((1 + level) / 2, pieces$degrees_of_freedom)

# Half the width of the interval on the time; `pieces` has a row for each size.
time_margin <- function(pieces, size_bytes, level = 0.95) {
  student_factor(pieces, level) * sqrt(
    pieces$centre_error_s^2 + (pieces$slope_error_s_per_byte * (size_bytes - pieces$centre_bytes))^2
  )
}

# A row for each piece. Its `precision` is the relative margin at the end that is known worse.
piece_errors <- function(observed, segmented, located) {
  curve <- segmented$curve
  breaks <- located$intervals[located$intervals$level == 0.9, ]
  kept <- which(segmented$kept)
  sizes <- observed$size_bytes[kept]
  # Anchoring hides drift, which the interval must see.
  time_s <- (observed$measured_s %||% observed$time_s)[kept]
  start_s <- observed$start_s[kept]
  pieces <- bind_rows(Map(function(rows, from_bytes, to_bytes) {
    # A smooth curve leaves every breakpoint vague, but not its pieces empty.
    is_outer <- abs(seq_along(rows) - (length(rows) + 1) / 2) > 0.35 * length(rows)
    doubtful <- is_outer & (sizes[rows] < from_bytes | sizes[rows] >= to_bytes)
    line_errors(sizes[rows], time_s[rows], segmented$weights[rows], start_s[rows], doubtful)
  }, piece_rows(curve, sizes), c(0, breaks$high_bytes), c(breaks$low_bytes, Inf)))
  margins <- lapply(piece_ends(curve, range(observed$size_bytes)), function(size_bytes) {
    time_margin(pieces, size_bytes) / pmax(curve_time(curve, size_bytes), SHORTEST_TIME_S)
  })
  data.frame(located$curve["from_bytes"], pieces, precision = do.call(pmax, margins))
}

fitted_operations <- function(model) names(model$samples)

# The errors of each piece, with its operation and its measured sizes. Another tool's summary has no
# samples to judge by, and gives NA.
known_pieces <- function(model, operations = fitted_operations(model)) {
  bind_rows(lapply(operations, function(operation) {
    curve <- model$curves[[operation]]
    pieces <- model$uncertainty[[operation]]$pieces %||%
      c(lapply(line_errors(NULL), function(none) NA), precision = NA)
    data.frame(
      operation,
      piece = seq_len(nrow(curve)), piece_ends(curve, model$range_bytes), curve[-1],
      lapply(pieces[names(pieces) != "from_bytes"], as.numeric)
    )
  }))
}

check_precision <- function(precision) {
  is_sound <- is.numeric(precision) && length(precision) == 1 &&
    isTRUE(precision >= 0.01 && precision <= 100)
  if (!is.null(precision) && !is_sound) {
    refuse_usage("the precision is a percentage from 0.01 to 100, not '%s'", toString(precision))
  }
  precision
}

# A piece with too few samples for an interval is the vaguest of all.
vagueness <- function(pieces) ifelse(is.na(pieces$precision), Inf, pieces$precision)

# `precision` is the goal in percent; without it, the one that the campaign was measured for.
judge_precision <- function(model, metadata, precision) {
  if (is.null(model$uncertainty)) {
    return(NULL)
  }
  pieces <- known_pieces(model)
  goal <- (precision %||% metadata_number(metadata, "Precision-Goal-Percent", NA)) / 100
  c(
    list(worst = max(pieces$precision), typical = median(pieces$precision, na.rm = TRUE)),
    if (!is.na(goal)) list(goal = goal, is_reached = all(vagueness(pieces) <= goal)),
    ended_by = metadata[["Ended-By"]]
  )
}
