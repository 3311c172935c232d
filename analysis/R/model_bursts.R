# The token bucket of a shaped link, which lets a burst of bytes through at once after a pause: how
# it is found, and what it means for the link's rate. The model's field is `bursts`.

# Caches also make medium messages faster than the largest, but not by this much.
SMALLEST_BURST_GAIN <- 2.5

# Behind a bucket, larger sizes follow the wire's own line this closely.
BUCKET_MISFIT <- 0.15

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
  gained_bytes <- sizes - rate * (time_s - time_s[1])
  # Samples that met a half-empty bucket put the peak too early, so large gains count beyond it too.
  is_beyond <- sizes >= 4 * sizes[peak] & gained_bytes < sizes / 2
  burst_bytes <- max(gained_bytes[!is_beyond])
  misfit <- abs((sizes - burst_bytes) / rate / time_s - 1)[is_beyond]
  is_bucket <- sizes[peak] / time_s[peak] > SMALLEST_BURST_GAIN * rate && any(is_beyond) &&
    median(misfit) < BUCKET_MISFIT
  if (is_bucket) round(burst_bytes) else 0
}

# The same from `pairs` of messages on an idle link, `first_s`, and right behind another. A message
# above the bucket's size gains all of it by the pause.
tested_burst_bytes <- function(pairs, model) {
  rate <- sustained_rate(model$curves$pingpong, model$range_bytes[2])
  # The time of the smallest messages is all latency.
  free_bytes <- pairs$size_bytes - rate * (pairs$first_s - stats::quantile(pairs$first_s, 0.1))
  is_beyond <- exceeds(pairs$size_bytes, free_bytes, "clear")
  if (any(is_beyond)) round(median(free_bytes[is_beyond])) else max(pairs$size_bytes)
}

# The measured burst, or NULL. The test made for it says whether there is one, unless its sizes were
# kept too small to empty the bucket. The bucket holds at least what the curve's messages gained.
burst_bytes <- function(model) {
  model <- as_measured(model)
  tested <- if (is.null(model$streamed_from_bytes)) model$bursts$bytes
  bytes <- if (!is_one_node(model) && !isTRUE(tested == 0)) {
    max(tested, curve_burst_bytes(model$curves$pingpong, model$range_bytes))
  }
  if (isTRUE(bytes > 0)) bytes
}

# The best rate that any size reached. With a burst, a lone message says nothing of the link, and
# the sustained rate counts.
link_rate <- function(curve, range_bytes, burst_bytes) {
  sizes <- curve_corners(curve, range_bytes)
  best <- max((sizes + ENVELOPE_BYTES) / pmax(curve_time(curve, sizes), SHORTEST_TIME_S))
  sustained <- sustained_rate(curve, range_bytes[2])
  signif(if (isTRUE(burst_bytes > 0)) sustained else max(best, sustained), 5)
}

# The least that each size spends on a link.
wire_times <- function(bytes_per_s, burst_bytes, size_bytes) {
  pmax(size_bytes + ENVELOPE_BYTES - max(burst_bytes, 0), 0) / bytes_per_s
}
