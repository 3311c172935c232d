# Follow-ups: the samples that a fit asks for, and how they join the random ones.

# A `breakpoint` sample only says where a step lies. A `piece` sample joins the fit, anchored.
FOLLOW_UP_AIMS <- c("breakpoint", "piece")

FEWEST_ANCHORS <- 3

follow_up_columns <- function() {
  list(
    operation = OPERATIONS, size_bytes = "size", start_s = "number", duration_s = "seconds",
    round = "count", aim = FOLLOW_UP_AIMS
  )
}

# Sorted by size; NULL if there are none.
follow_ups <- function(campaign, operation, aim) {
  taken <- campaign[["followup"]]
  rows <- which(taken$operation == operation & taken$aim == aim)
  if (!length(rows)) {
    return(NULL)
  }
  rows <- rows[order(taken$size_bytes[rows], method = "radix")]
  campaign$zoo <- taken
  data.frame(
    size_bytes = taken$size_bytes[rows], time_s = sample_times(campaign, rows),
    start_s = taken$start_s[rows], round = taken$round[rows]
  )
}

# By how much the random samples of a span of time were slower than all of them, as a function of
# the size. A shift that their noise could explain shrinks to nothing.
anchor_shift <- function(anchors, span_s) {
  is_during <- anchors$start_s >= span_s[1] & anchors$start_s <= span_s[2]
  during <- split(anchors$ratio[is_during], anchors$decade[is_during])
  during <- during[lengths(during) >= FEWEST_ANCHORS]
  usual <- tapply(anchors$ratio, anchors$decade, mean)[names(during)]
  shift <- log(vapply(during, mean, 1) / usual)
  variance <- vapply(during, function(ratio) stats::var(ratio) / length(ratio), 1)
  shift <- shift * pmax(1 - 2 * variance / pmax(shift^2, 1e-12), 0)
  function(size_bytes) {
    if (length(during) < 2) {
      return(exp(sum(shift)))
    }
    middles <- as.numeric(names(during)) + 0.5
    exp(stats::approx(middles, shift, log10(pmax(size_bytes, 1)), rule = 2)$y)
  }
}

# `observed` and the follow-ups that aim at pieces, brought to the speed of the whole run.
with_follow_ups <- function(observed, campaign, operation) {
  added <- follow_ups(campaign, operation, "piece")
  if (is.null(added)) {
    return(observed)
  }
  ratio <- observed$time_s / running_level(observed$time_s)
  anchors <- data.frame(ratio, start_s = observed$start_s, decade = decade_of(observed$size_bytes))
  anchors <- anchors[is_typical(ratio) & ratio > 0, ]
  observed$measured_s <- observed$time_s
  added$measured_s <- added$time_s
  for (rows in split(seq_len(nrow(added)), added$round)) {
    span_s <- range(campaign$followup$start_s[campaign$followup$round == added$round[rows[1]]])
    added$time_s[rows] <- added$time_s[rows] / anchor_shift(anchors, span_s)(added$size_bytes[rows])
  }
  both <- data.table::rbindlist(list(observed, added), fill = TRUE)
  data.table::setDF(data.table::setorderv(both, "size_bytes"))
}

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
