# From raw samples to observations: times that are free of the timer's cost, sorted by size, and
# split between the fit and the validation.

HELD_OUT_EVERY <- 5
FEWEST_OBSERVATIONS <- 20
FEWEST_SIZES <- 8

timer_cost <- function(campaign, experiment = "zoo") {
  metadata_number(campaign$metadata[[experiment]], "Timer-Cost-Seconds", 0)
}

# Every fifth in the order of sizes, so that both parts cover the range evenly. The fit keeps both
# ends.
is_held_out <- function(count) {
  position <- seq_len(count)
  position %% HELD_OUT_EVERY == 3 & position < count
}

# Back-to-back repeats of one size share their luck, and count as one observation. Only the
# extremes go, such as a cold first one: a second mode must stay for the fit to judge.
collapse_repeats <- function(observed) {
  by_size <- split(observed$time_s, data.table::rleid(observed$size_bytes))
  collapsed <- observed[!duplicated(observed$size_bytes), ]
  collapsed$time_s <- vapply(by_size, mean, 1, trim = 0.1, USE.NAMES = FALSE)
  `rownames<-`(collapsed, NULL)
}

# The ping-pong's time is one way: half of the round trip.
sample_times <- function(campaign, rows) {
  trips <- 1 + (as.integer(campaign$zoo$operation[rows]) == match("pingpong", OPERATIONS))
  (campaign$zoo$duration_s[rows] - timer_cost(campaign)) / trips
}

# A data frame of size_bytes, time_s and start_s. Without `collapse`, repeats stay apart.
observations <- function(campaign, operation, held_out, collapse = TRUE) {
  if (is_summary(campaign)) {
    return(summary_observations(campaign, operation))
  }
  zoo <- campaign$zoo
  rows <- which(as.integer(zoo$operation) == match(operation, OPERATIONS))
  runs <- if (has_repeats(campaign)) data.table::rleid(zoo$size_bytes[rows]) else seq_along(rows)
  order <- order(zoo$size_bytes[rows], method = "radix")
  runs <- data.table::rleid(runs[order])
  rows <- rows[order][is_held_out(max(runs, 0))[runs] == held_out]
  observed <- data.frame(
    size_bytes = zoo$size_bytes[rows], time_s = sample_times(campaign, rows),
    start_s = zoo$start_s[rows]
  )
  if (has_repeats(campaign) && collapse) collapse_repeats(observed) else observed
}

summary_observations <- function(campaign, operation) {
  rows <- which(campaign$zoo$operation == operation)
  times <- list(size_bytes = campaign$zoo$size_bytes[rows], time_s = sample_times(campaign, rows))
  data.frame(by_size(times), start_s = 0)
}

require_enough <- function(observed, operation) {
  sizes <- data.table::uniqueN(observed$size_bytes)
  if (nrow(observed) < FEWEST_OBSERVATIONS || sizes < FEWEST_SIZES) {
    refuse(
      "too few samples of %s: %d to fit, at %d sizes; a fit needs %d, at %d sizes or more",
      operation, nrow(observed), sizes, FEWEST_OBSERVATIONS, FEWEST_SIZES
    )
  }
  if (operation == "pingpong" && median(observed$time_s) < SHORTEST_TIME_S) {
    refuse("most ping-pongs took no time at all: the timer is too coarse, or the file is garbled")
  }
}
