# The link behind the one-way curve: its latency, its rate and its burst.

# Caches also make medium messages faster than the largest, but not by this much.
SMALLEST_BURST_GAIN <- 2.5

# Behind a bucket, larger sizes follow the wire's own line this closely.
BUCKET_MISFIT <- 0.15

is_one_node <- function(model) model$hosts[1] == model$hosts[2]

# The sizes at which a curve's rate can peak.
curve_corners <- function(curve, range_bytes) {
  breaks <- curve_breaks(curve)
  sizes <- sort(c(log_grid(range_bytes[1], range_bytes[2], 20), breaks, breaks - 1))
  sizes[sizes >= range_bytes[1] & sizes <= range_bytes[2]]
}

# What the largest sizes gain in bytes for each further second.
sustained_rate <- function(curve, largest_bytes) {
  slope <- curve$slope_s_per_byte[piece_at(curve, largest_bytes)]
  1 / max(slope, 0.5 * curve_time(curve, largest_bytes) / max(largest_bytes, 1))
}

# The bucket that explains why lone messages far outrun the largest ones; 0 if none does.
curve_burst_bytes <- function(curve, range_bytes) {
  sizes <- curve_corners(curve, range_bytes)
  time_s <- pmax(curve_time(curve, sizes), SHORTEST_TIME_S)
  rate <- sustained_rate(curve, range_bytes[2])
  peak <- which.max(sizes / time_s)
  is_beyond <- sizes >= 4 * sizes[peak]
  burst_bytes <- max((sizes - rate * (time_s - time_s[1]))[!is_beyond])
  misfit <- abs((sizes - burst_bytes) / rate / time_s - 1)[is_beyond]
  is_bucket <- sizes[peak] / time_s[peak] > SMALLEST_BURST_GAIN * rate && any(is_beyond) &&
    median(misfit) < BUCKET_MISFIT
  if (is_bucket) round(burst_bytes) else 0
}

# The measured burst, or NULL. A test made for it wins over the curve's shape.
burst_bytes <- function(model) {
  bytes <- if (!is_one_node(model)) {
    model$costs$pair$burst_bytes %||% curve_burst_bytes(model$curves$pingpong, model$range_bytes)
  }
  if (isTRUE(bytes > 0)) bytes
}

# The route on which the curves hold: the smallest time, and the best rate that any size reached.
# With a burst, a lone message says nothing of the link, and the sustained rate counts.
nominal_link <- function(model) {
  curve <- model$curves$pingpong
  sizes <- curve_corners(curve, model$range_bytes)
  time_s <- pmax(curve_time(curve, sizes), SHORTEST_TIME_S)
  best <- max((sizes + ENVELOPE_BYTES) / time_s)
  sustained <- sustained_rate(curve, model$range_bytes[2])
  rate <- if (is.null(burst_bytes(model))) max(best, sustained) else sustained
  list(latency_s = signif(time_s[1], 4), bandwidth_bytes_per_s = signif(rate, 5))
}
