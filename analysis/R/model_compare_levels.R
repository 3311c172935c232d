# How slow each of several launches was in narrow cells of sizes, on one scale, and how surely.
# A level is the log of the ratio to a reference curve. docs/methods/comparing.md gives the reasons.

CELL_EDGES <- as.vector(outer(c(1, 2, 5), 10^(0:9)))
WANTED_PER_CELL <- 6

# Other work on a node delays a part of the messages, and says nothing of the network.
LEVEL_TRIM <- 0.25

LAUNCH_BLOCKS <- 10
MOST_REFERENCE_OBSERVATIONS <- 4000

all_observations <- function(campaign, operation) {
  rows <- observations(campaign, operation, held_out = FALSE)
  if (!is_summary(campaign)) rows <- rbind(rows, observations(campaign, operation, held_out = TRUE))
  rows[order(rows$size_bytes), c("size_bytes", "time_s", "start_s")]
}

# The richest launch gives the shape, and the others lengthen it where they reach further. A fit to
# all of them at once would zigzag between launches that differ.
reference_curve <- function(observed) {
  observed <- observed[order(-vapply(observed, nrow, 1L))]
  rows <- Reduce(function(rows, more) {
    ends <- range(rows$size_bytes) * c(1 / 1.5, 1.5)
    rbind(rows, more[more$size_bytes < ends[1] | more$size_bytes > ends[2], ])
  }, observed)
  segment_curve(thin_rows(rows[order(rows$size_bytes), ], MOST_REFERENCE_OBSERVATIONS))$curve
}

# Cells are joined until the middle launch fills them. NULL if the launches share too few sizes.
common_cells <- function(observed) {
  counts <- vapply(observed, function(rows) {
    tabulate(findInterval(pmax(rows$size_bytes, 1), CELL_EDGES), length(CELL_EDGES))
  }, integer(length(CELL_EDGES)))
  counts <- apply(counts, 1, low_median)
  if (sum(counts) < WANTED_PER_CELL) {
    return(NULL)
  }
  starts <- min(which(counts > 0))
  for (i in seq(starts, length(counts))) {
    is_full <- sum(counts[max(starts):i]) >= WANTED_PER_CELL
    if (is_full && sum(counts[-seq_len(i)]) >= WANTED_PER_CELL) starts <- c(starts, i + 1)
  }
  ends <- c(starts[-1], max(which(counts > 0)) + 1)
  data.frame(from_bytes = CELL_EDGES[starts], to_bytes = CELL_EDGES[ends])
}

# The trimmed mean, and each value's share of its error (its influence function over the count).
trimmed_level <- function(values) {
  count <- length(values)
  trimmed <- floor(count * LEVEL_TRIM)
  inner <- sort(values)[(trimmed + 1):(count - trimmed)]
  winsorised <- clamp(values, min(inner), max(inner))
  list(level = mean(inner), shares = (winsorised - mean(winsorised)) / length(inner))
}

# For each cell: the `count`, the `level`, its `variance` if samples were independent, and the
# part of its error that each block of the launch's time brought (`blocks`, a row for each).
launch_levels <- function(rows, cells, curve) {
  block <- ceiling(LAUNCH_BLOCKS * rank(rows$start_s, ties.method = "first") / nrow(rows))
  block <- factor(block, seq_len(LAUNCH_BLOCKS))
  residual <- log(pmax(rows$time_s, SHORTEST_TIME_S)) -
    log(pmax(curve_time(curve, rows$size_bytes), SHORTEST_TIME_S))
  cell <- findInterval(pmax(rows$size_bytes, 1), c(cells$from_bytes, max(cells$to_bytes)))
  parts <- vapply(split(seq_along(cell), factor(cell, seq_len(nrow(cells)))), function(members) {
    count <- length(members)
    if (count < FEWEST_TO_OUTVOTE) {
      return(c(0, NA, NA, numeric(LAUNCH_BLOCKS)))
    }
    found <- trimmed_level(residual[members])
    by_block <- tapply(found$shares, block[members], sum, default = 0)
    c(count, found$level, sum(found$shares^2) * count / (count - 1), by_block)
  }, numeric(3 + LAUNCH_BLOCKS), USE.NAMES = FALSE)
  list(
    count = parts[1, ], level = parts[2, ], variance = parts[3, ],
    blocks = parts[-(1:3), , drop = FALSE]
  )
}

# `cells`, with the reference time in the middle of each; matrices with a row for each launch and
# a column for each cell; and each launch's `blocks`. NULL if there is nothing to compare.
measure_levels <- function(launches, operation) {
  observed <- lapply(launches, all_observations, operation)
  cells <- common_cells(observed)
  if (is.null(cells)) {
    return(NULL)
  }
  curve <- reference_curve(observed)
  middle_bytes <- sqrt(cells$from_bytes * cells$to_bytes)
  cells$reference_s <- pmax(curve_time(curve, middle_bytes), SHORTEST_TIME_S)
  found <- lapply(observed, launch_levels, cells, curve)
  stack <- function(name) do.call(rbind, lapply(found, `[[`, name))
  list(
    operation = operation, cells = cells, count = stack("count"), level = stack("level"),
    variance = stack("variance"), blocks = lapply(found, `[[`, "blocks")
  )
}
