# Where the next samples would teach the most. The benchmark shares its time among the rows.

DEFAULT_PRECISION_GOAL <- 0.02
SAMPLES_PER_BREAKPOINT <- 400
PIECE_SAMPLES <- c(fewest = 30, most = 5000)

# Thinning leaves the largest sizes few samples, and a piece may hide among them.
SAMPLES_IN_TOP_DECADE <- 200

plan_rows <- function(operation, from_bytes, to_bytes, samples, aim) {
  count <- length(from_bytes)
  data.frame(
    operation = rep_len(operation, count), from_bytes, to_bytes,
    samples = rep_len(ceiling(samples), count), aim = rep_len(aim, count)
  )
}

# The 99% interval with a flank on each side: a step only shows between two levels.
breakpoint_targets <- function(model, operation) {
  curve <- model$curves[[operation]]
  open <- breakpoint_intervals(model, operation, 0.99)
  ends <- piece_ends(curve, model$range_bytes)
  flank <- sqrt(open$high_bytes / pmax(open$low_bytes - 1, 1))
  piece <- seq_len(nrow(open))
  plan_rows(
    operation, pmax(floor((open$low_bytes - 1) / flank), ends$from_bytes[piece]),
    pmin(ceiling(open$high_bytes * flank), ends$to_bytes[piece + 1]), SAMPLES_PER_BREAKPOINT,
    "breakpoint"
  )[open$low_bytes < open$high_bytes, ]
}

piece_targets <- function(pieces, goal) {
  vague <- pieces[vagueness(pieces) > goal, ]
  # Errors shrink with the root of the count. Aim a little past the goal, in steps of at most 5.
  growth <- pmin(1.5 * (vagueness(vague) / goal)^2 - 1, 4)
  samples <- clamp(vague$observations * growth, PIECE_SAMPLES[["fewest"]], PIECE_SAMPLES[["most"]])
  plan_rows(vague$operation, vague$from_bytes, vague$to_bytes, samples, "piece")
}

large_size_targets <- function(pieces, range_bytes) {
  from_bytes <- max(ceiling(range_bytes[2] / 10), range_bytes[1])
  pieces <- pieces[pieces$operation == "pingpong", ]
  # Thinned samples are spread like 1 / size, which this takes for every piece: it errs low.
  above <- function(size_bytes) 1 / pmax(size_bytes, 1) - 1 / (pieces$to_bytes + 1)
  part <- pmax(above(pmax(pieces$from_bytes, from_bytes)), 0) / above(pieces$from_bytes)
  missing <- SAMPLES_IN_TOP_DECADE - sum(part * pieces$observations, na.rm = TRUE)
  plan_rows("pingpong", from_bytes, range_bytes[2], missing, "piece")[missing > 0, ]
}

write_plan <- function(plan, path) {
  numbers <- c("from_bytes", "to_bytes", "samples")
  plan[numbers] <- lapply(plan[numbers], format_whole)
  write_table(plan, path)
}
