# From jumbo's raw samples to one row for each phase.

JUMBO_TESTS <- c("quiet", "duplex", "progress", "pairs", "elephant", "cats", "switch")
JUMBO_TRAFFIC <- c("mice", "cats", "elephants", "duplex", "staggered", "chained", "progress")
TWO_WAY <- c("duplex", "staggered", "chained")

# A loaded phase counts only if its rivals ran beside this much of the subject.
LEAST_COVER <- 0.3

is_probe <- function(traffic) traffic %in% c("mice", "cats")

# When all flows of a phase ran. A stream's first message also pays for its start, so it is left
# out.
common_window <- function(flows) {
  starts <- vapply(flows, function(flow) {
    flow$start_s[1] + if (flow$traffic[1] %in% c("elephants", TWO_WAY)) flow$duration_s[1] else 0
  }, 1)
  c(max(starts), min(vapply(flows, function(flow) max(flow$start_s + flow$duration_s), 1)))
}

window_rate <- function(flow, window) {
  moved <- stats::approx(
    c(flow$start_s[1], flow$start_s + flow$duration_s), cumsum(c(0, flow$size_bytes)), window,
    rule = 2, ties = max
  )$y
  diff(moved) / diff(window) * (1 + flow$traffic[1] %in% TWO_WAY)
}

# The quiet round trip at each size, so that a phase's luck with its random sizes cancels out.
quiet_round_trips <- function(jumbo) {
  expected_s <- rep(NA_real_, nrow(jumbo))
  for (traffic in c("mice", "cats")) {
    rows <- jumbo$traffic == traffic & jumbo$flow == 1
    quiet <- jumbo[rows & jumbo$test == "quiet" & jumbo$destination == 1, ]
    if (data.table::uniqueN(quiet$size_bytes) < 3) next
    smooth <- stats::lowess(log(quiet$size_bytes), log(quiet$duration_s), f = 0.3)
    expected_s[rows] <- exp(stats::approx(
      smooth, xout = log(jumbo$size_bytes[rows]), rule = 2, ties = mean
    )$y)
  }
  expected_s
}

summarise_phase <- function(samples) {
  flows <- split(samples, samples$flow)
  subject <- flows[[1]]
  rival <- flows[[min(2, length(flows))]]
  is_loaded <- subject$test[1] %in% c("pairs", "elephant", "cats", "switch")
  window <- common_window(flows)
  ends_s <- subject$start_s + subject$duration_s
  inside <- subject[subject$start_s >= window[1] & ends_s <= window[2], ]
  cover <- diff(window) / (max(ends_s) - subject$start_s[1]) * (length(flows) > 1 || !is_loaded)
  rates <- if (isTRUE(cover > 0)) vapply(flows, window_rate, 1, window) else NA_real_
  data.frame(
    subject[1, c("round", "phase", "test", "traffic", "source", "destination")],
    flows = length(flows),
    rival_source = if (is_loaded) rival$source[1] else NA,
    rival_destination = if (is_loaded) rival$destination[1] else NA,
    rival_pacing = if (is_loaded) rival$pacing[1] else NA,
    is_proven = isTRUE(cover >= LEAST_COVER) && (nrow(inside) > 0 || !is_probe(subject$traffic[1])),
    size_bytes = subject$size_bytes[1], length_s = sum(subject$duration_s),
    subject_bytes_per_s = rates[1], total_bytes_per_s = sum(rates),
    time_s = typical_mean(inside$duration_s),
    slowdown = typical_mean(inside$duration_s / inside$quiet_s)
  )
}

jumbo_phases <- function(jumbo) {
  jumbo[c("test", "traffic")] <- lapply(jumbo[c("test", "traffic")], as.character)
  jumbo$quiet_s <- quiet_round_trips(jumbo)
  bind_rows(lapply(split(jumbo, jumbo$phase), summarise_phase))
}
