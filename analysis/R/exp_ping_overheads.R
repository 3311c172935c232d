# What sends and receives cost, and the physical latency.

# Matching a message that is already in MPI's queue and copying it is never slower than this.
SLOWEST_COPY <- c(fixed_s = 1e-6, bytes_per_s = 2e9)

TAIL_SHARE <- 0.05

# No scheduler hands out shorter slices.
SHORTEST_QUANTUM_S <- 3e-4

# Between the fastest receives and the latency, moved into a valley of the density if one is near.
copy_threshold_s <- function(recv_s, size_bytes, latency_s) {
  recv_s <- pmax(recv_s[!is.na(recv_s)], SHORTEST_TIME_S)
  slowest_s <- SLOWEST_COPY[["fixed_s"]] + size_bytes / SLOWEST_COPY[["bytes_per_s"]]
  guess <- log(min(sqrt(quantile(recv_s, 0.002) * latency_s), slowest_s, na.rm = TRUE))
  valleys <- find_valleys(log(recv_s), length(recv_s) / 3)
  valleys <- valleys[abs(valleys - guess) < log(2)]
  exp(c(valleys[which.min(abs(valleys - guess))], guess)[1])
}

# Adds send_s, recv_s, one_way_s and is_copy to the messages. A receive counts from the send that
# pushed its message, if it was posted before; it is NA where it waited for the sender's timer.
mark_overheads <- function(samples) {
  messages <- samples$messages
  net <- function(time_s) pmax(time_s - samples$timer_s, SHORTEST_TIME_S)
  pushed_s <- samples$bursts$pushed_s[messages$burst]
  pushed_s[duplicated(messages$burst)] <- -Inf
  messages$send_s <- net(messages$send_end_s - messages$send_start_s)
  messages$recv_s <- net(messages$recv_end_s - pmax(messages$recv_start_s, pushed_s))
  messages$one_way_s <- net(messages$recv_end_s - messages$send_start_s)
  messages$is_late <- messages$recv_start_s > messages$send_end_s + samples$latency_s &
    !is.na(messages$recv_s)
  sizes <- unique(messages$size_bytes)
  thresholds_s <- vapply(sizes, function(size) {
    copy_threshold_s(messages$recv_s[messages$size_bytes == size], size, samples$latency_s)
  }, 1)
  messages$is_copy <- messages$recv_s < thresholds_s[match(messages$size_bytes, sizes)]
  samples$messages <- messages
  samples
}

estimate_column <- function(samples, column, rows, statistic = median) {
  rows <- rows[!is.na(samples$messages[[column]][rows])]
  estimate(samples$messages[[column]][rows], samples$messages$series[rows], statistic)
}

describe_mode <- function(samples, column, rows, among) {
  times_s <- samples$messages[[column]][rows]
  c(estimate_column(samples, column, rows), list(
    share = length(rows) / max(length(among), 1),
    p10 = quantile(times_s, 0.1, names = FALSE), p90 = quantile(times_s, 0.9, names = FALSE)
  ))
}

describe_sends <- function(samples) {
  rows <- undisturbed(samples, mouse_rows(samples))
  is_held <- samples$messages$is_held[rows]
  list(
    aggregated_s = describe_mode(samples, "send_s", rows[is_held], rows),
    flush_s = describe_mode(samples, "send_s", rows[!is_held], rows)
  )
}

# Of each receive with the next, by rank within its size and sleep, whose levels differ.
serial_correlation <- function(samples, rows) {
  series <- samples$messages$series[rows]
  cell <- cell_numbers(samples$series)[series]
  rank <- stats::ave(round(samples$messages$recv_s[rows], 9), cell, FUN = function(times_s) {
    rank(times_s) / (length(times_s) + 1)
  })
  pairs <- which(series == following(series, 0))
  estimate(pairs, series[pairs], function(at) {
    varies <- length(at) >= FEWEST_FOR_MEAN && min(stats::sd(rank[at]), stats::sd(rank[at + 1])) > 0
    if (varies) stats::cor(rank[at], rank[at + 1]) else NA_real_
  })
}

# Hill's estimator: P(time > t) falls as t^-index. Below 2 the variance is infinite.
estimate_tail <- function(samples, rows) {
  times_s <- samples$messages$recv_s[rows]
  from_s <- quantile(times_s, 1 - TAIL_SHARE, names = FALSE)
  tail <- which(times_s > from_s * 1.001)
  if (length(tail) < FEWEST_FOR_MEAN) tail <- integer()
  excess <- estimate(log(times_s[tail] / from_s), samples$messages$series[rows][tail], mean)
  list(value = 1 / excess$value, error = excess$error / excess$value^2, count = excess$count)
}

# A stalled receiver finds many messages at once, so only the first of them shows the stall.
find_quantum <- function(samples, rows) {
  times_s <- samples$messages$recv_s[rows]
  is_stall <- times_s > max(SHORTEST_QUANTUM_S, 20 * median(times_s))
  times_s <- times_s[is_stall]
  series <- samples$messages$series[rows][is_stall]
  kept <- dominant_cluster(times_s, rep(1, length(times_s)), series, fewest_series = 5, share = 0.4)
  c(estimate(times_s[kept], series[kept]), stalls = length(times_s))
}

describe_receives <- function(samples) {
  is_copy <- samples$messages$is_copy
  mice <- mouse_rows(samples)
  rows <- undisturbed(samples, mice[!is.na(is_copy[mice])])
  by_os <- rows[!is_copy[rows]]
  everywhere <- mouse_rows(samples, PING_KINDS)
  list(
    copy_s = describe_mode(samples, "recv_s", rows[is_copy[rows]], rows),
    os_s = describe_mode(samples, "recv_s", by_os, rows),
    os_p99_s = quantile(samples$messages$recv_s[by_os], 0.99, names = FALSE),
    correlation = serial_correlation(samples, by_os),
    tail_index = estimate_tail(samples, by_os),
    quantum_s = find_quantum(samples, everywhere[is_copy[everywhere] %in% FALSE])
  )
}

half_round_trips_s <- function(samples) {
  (samples$exchanges$recv_end_s - samples$exchanges$send_start_s - samples$timer_s) / 2
}

# No exchange of messages can tell an offset from unequal directions, so the clocks' bound is the
# one-way time's error.
describe_latency <- function(samples) {
  exchanges <- samples$exchanges
  one_way_s <- c(
    samples$messages$one_way_s, exchanges$peer_recv_end_s - exchanges$send_start_s - samples$timer_s
  )
  list(
    one_way_s = list(value = min(one_way_s), error = samples$clock$alignment_bound_s),
    pingpong_s = estimate(half_round_trips_s(samples), exchanges$series, min)
  )
}

# The ratio of round trips with and without the capture.
capture_cost <- function(samples) {
  series <- samples$exchanges$series
  trips <- data.frame(time_s = half_round_trips_s(samples))
  trips$start_s <- series_start_s(samples)[series]
  paired_ratio(trips[samples$series$captured[series], ], trips[!samples$series$captured[series], ])
}
