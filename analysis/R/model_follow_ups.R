# The samples of followup.csv. They are taken later than most of the random ones, or in another
# launch, and crowd a few sizes: taken at face value, a change of speed would look like a jump.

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
  both <- data.table::rbindlist(list(observed, added[names(added) != "round"]), fill = TRUE)
  data.table::setDF(data.table::setorderv(both, "size_bytes"))
}
