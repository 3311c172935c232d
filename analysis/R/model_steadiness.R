# Whether the machine kept its speed during the run: drift, short disturbances, and a lasting change
# of the rate of large messages.

MOST_MOMENTS <- 400
DRIFT_PERIODS <- 5

# Smaller changes go unreported, however sure they are.
SMALLEST_DRIFT <- 0.05
SMALLEST_DISTURBANCE <- 0.15

# In standard errors. High, since every moment and every pair of periods gets its chance.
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
  # Trimmed, so that a lone accident is no disturbance.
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
  periods <- split(moments, ceiling(seq_len(nrow(moments)) * DRIFT_PERIODS / nrow(moments)))
  levels <- vapply(periods, function(period) median(period$level), 1)
  error <- 1.25 * moments$error[1] * sqrt(2 * DRIFT_PERIODS / nrow(moments))
  slow <- periods[[which.max(levels)]]
  fast <- periods[[which.min(levels)]]
  drift <- data.frame(
    from_s = min(slow$from_s), to_s = max(slow$to_s), slowdown = expm1(diff(range(levels))),
    fast_from_s = min(fast$from_s), fast_to_s = max(fast$to_s)
  )
  drift[diff(range(levels)) > max(log1p(SMALLEST_DRIFT), CHANGE_SIGNIFICANCE * error), ]
}

# Runs of moments that are slower, or faster, than the third of the run around them.
find_disturbances <- function(moments) {
  around <- stats::runmed(moments$level, 2 * (nrow(moments) %/% 6) + 1, endrule = "constant")
  excess <- moments$level - as.vector(around)
  is_off <- abs(excess) > pmax(log1p(SMALLEST_DISTURBANCE), CHANGE_SIGNIFICANCE * moments$error)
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
    length(rows) >= 2 * DRIFT_PERIODS * FEWEST_FOR_MEAN &&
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
  lapply(list(drift = find_drift, bursts = find_disturbances), function(find) {
    data.table::setDF(data.table::rbindlist(lapply(moments, find), idcol = "messages"))
  })
}

# Large messages spend nine tenths of their time on their bytes, and are beyond a token bucket.
BYTES_BOUND_RATIO <- 10
BEYOND_BUCKET_BYTES <- 3e4

RATE_PERIODS <- 20
FEWEST_PER_RATE <- 6
SMALLEST_RATE_CHANGE <- 1.3

# Of a rank test. Low, since the oddest of many spans is tested.
RATE_CHANGE_P <- 1e-5

# The first and the last of the consecutive `residuals` that differ most from the others. Both
# they and the others hold a tenth at least.
oddest_span <- function(residuals) {
  count <- length(residuals)
  edges <- unique(round(seq(0, count, length.out = RATE_PERIODS + 1)))
  spans <- expand.grid(before = edges, last = edges)
  inside <- spans$last - spans$before
  sums <- c(0, cumsum(rank(residuals) - (count + 1) / 2))
  excess <- (sums[spans$last + 1] - sums[spans$before + 1]) / sqrt(abs(inside * (count - inside)))
  is_lasting <- pmin(inside, count - inside) >= max(count / 10, FEWEST_PER_RATE)
  best <- which.max(ifelse(is_lasting, abs(excess), -1))
  c(spans$before[best] + 1, spans$last[best])
}

# The span (`from_s`, `to_s`), whether it `is_slower` than the rest, the `ratio` of the slower times
# to the faster, and the `small_ratio` of small messages; NULL if there is none.
find_rate_change <- function(observed, curve) {
  observed <- observed[order(observed$start_s, method = "radix"), ]
  residuals <- curve_residuals(observed, curve)
  level_s <- curve_time(curve, observed$size_bytes)
  is_large <- level_s > BYTES_BOUND_RATIO * min(level_s) & observed$size_bytes > BEYOND_BUCKET_BYTES
  large <- thin_rows(data.frame(observed["start_s"], residuals)[is_large, ], 5000)
  if (nrow(large) < 3 * FEWEST_PER_RATE || diff(range(large$start_s)) == 0) {
    return(NULL)
  }
  span_s <- large$start_s[oddest_span(large$residuals)]
  parts <- function(rows) {
    is_inside <- observed$start_s[rows] >= span_s[1] & observed$start_s[rows] <= span_s[2]
    list(residuals[rows][is_inside], residuals[rows][!is_inside])
  }
  shift <- function(parts) median(parts[[1]]) - median(parts[[2]])
  compared <- parts(is_large)
  change <- shift(compared)
  is_sure <- isTRUE(abs(change) >= log(SMALLEST_RATE_CHANGE)) &&
    stats::wilcox.test(compared[[1]], compared[[2]], exact = FALSE)$p.value < RATE_CHANGE_P
  if (is_sure) {
    is_small <- message_class(curve, observed$size_bytes) == MESSAGE_CLASSES[1]
    small <- sign(change) * shift(parts(is_small))
    list(
      from_s = span_s[1], to_s = span_s[2], is_slower = change > 0, ratio = exp(abs(change)),
      small_ratio = if (is.na(small)) 1 else exp(small)
    )
  }
}
