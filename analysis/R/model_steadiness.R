# Whether the machine kept its speed during the run: drift, and bursts of disturbance.

MOST_MOMENTS <- 400
DRIFT_STRETCHES <- 5

# Smaller changes go unreported, however sure they are.
SMALLEST_DRIFT <- 0.05
SMALLEST_BURST <- 0.15

# In standard errors. High, since every moment and every pair of stretches gets its chance.
CHANGE_SIGNIFICANCE <- 5

MESSAGE_CLASSES <- c("small messages", "large messages")

# A busy core slows the small messages and a busy link the large ones, so they are watched apart.
message_class <- function(curve, size_bytes) {
  level_s <- curve_time(curve, size_bytes)
  factor(MESSAGE_CLASSES[1 + (level_s > 3 * min(level_s))], MESSAGE_CLASSES)
}

# Consecutive samples in groups of equal count: when each began and ended, its mean log ratio to
# the curve, and the standard error that independent samples would give it.
moments_of <- function(start_s, residuals) {
  order <- order(start_s, method = "radix")
  start_s <- start_s[order]
  count <- min(length(order) %/% FEWEST_FOR_MEAN, MOST_MOMENTS)
  lasts <- round(seq_len(count) * length(order) / count)
  lengths <- diff(c(0, lasts))
  by_moment <- split(residuals[order], rep(seq_len(count), lengths))
  # Trimmed, so that a lone accident is no burst.
  level <- vapply(by_moment, mean, 1, trim = 0.2, USE.NAMES = FALSE)
  spread <- vapply(by_moment, function(values) {
    ends <- sort(values)[ceiling(c(0.2, 0.8) * (length(values) + 0.5))]
    stats::sd(clamp(values, ends[1], ends[2])) / 0.6
  }, 1)
  data.frame(
    from_s = start_s[lasts - lengths + 1], to_s = start_s[lasts], level,
    error = mean(spread, trim = 0.1) / sqrt(lengths)
  )
}

# The slowest and the fastest fifth of the run, if they differ.
find_drift <- function(moments) {
  stretches <- split(moments, ceiling(seq_len(nrow(moments)) * DRIFT_STRETCHES / nrow(moments)))
  levels <- vapply(stretches, function(stretch) median(stretch$level), 1)
  error <- 1.25 * moments$error[1] * sqrt(2 * DRIFT_STRETCHES / nrow(moments))
  slow <- stretches[[which.max(levels)]]
  fast <- stretches[[which.min(levels)]]
  drift <- data.frame(
    from_s = min(slow$from_s), to_s = max(slow$to_s), slowdown = expm1(diff(range(levels))),
    fast_from_s = min(fast$from_s), fast_to_s = max(fast$to_s)
  )
  drift[diff(range(levels)) > max(log1p(SMALLEST_DRIFT), CHANGE_SIGNIFICANCE * error), ]
}

# Runs of moments that are slower, or faster, than the third of the run around them.
find_bursts <- function(moments) {
  around <- stats::runmed(moments$level, 2 * (nrow(moments) %/% 6) + 1, endrule = "constant")
  excess <- moments$level - as.vector(around)
  is_off <- abs(excess) > pmax(log1p(SMALLEST_BURST), CHANGE_SIGNIFICANCE * moments$error)
  runs <- unname(split(which(is_off), data.table::rleid(is_off * sign(excess))[is_off]))
  each <- function(summarise) vapply(runs, summarise, 1)
  data.frame(
    from_s = each(function(run) moments$from_s[run[1]]),
    to_s = each(function(run) moments$to_s[max(run)]),
    slowdown = each(function(run) expm1(mean(excess[run]))),
    part = lengths(runs) / nrow(moments)
  )
}

curve_residuals <- function(observed, curve) {
  log_ratio(observed$time_s, curve_times(list(curve), observed$size_bytes)[[1]])
}

# The moments of each class of messages that has enough ping-pongs to tell.
class_moments <- function(observed, curve) {
  residuals <- curve_residuals(observed, curve)
  rows <- split(seq_along(residuals), message_class(curve, observed$size_bytes))
  rows <- Filter(function(rows) {
    length(rows) >= 2 * DRIFT_STRETCHES * FEWEST_FOR_MEAN &&
      diff(range(observed$start_s[rows])) > 0
  }, rows)
  lapply(rows, function(rows) moments_of(observed$start_s[rows], residuals[rows]))
}

# `observed` are the ping-pongs of random size.
judge_steadiness <- function(observed, curve) {
  moments <- class_moments(observed, curve)
  if (!length(moments)) {
    return(list(is_examined = FALSE))
  }
  lapply(list(drift = find_drift, bursts = find_bursts), function(find) {
    data.table::setDF(data.table::rbindlist(lapply(moments, find), idcol = "messages"))
  })
}
