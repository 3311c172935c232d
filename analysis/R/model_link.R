# The link behind the one-way curve: its latency and its rate.

# Where the overheads overlap, they seem to leave the route nothing. It gets this part all the same.
SMALLEST_LATENCY_PART <- 0.25

# The route on which the curves hold. Its latency is what the smallest message's overheads leave.
nominal_link <- function(model) {
  if (!is.null(model[["what_if"]])) {
    return(model$what_if$nominal_link)
  }
  smallest <- model$range_bytes[1]
  times <- lapply(model$curves, \(curve) max(curve_time(curve, smallest), 0))
  overheads_s <- times$send * (smallest < model$thresholds$synchronous_from_bytes) +
    times$recv * (smallest < model$thresholds$detached_from_bytes)
  latency_s <- max(
    times$pingpong - overheads_s, SMALLEST_LATENCY_PART * times$pingpong, SHORTEST_TIME_S
  )
  list(
    latency_s = signif(latency_s, 4),
    bandwidth_bytes_per_s = link_rate(model$curves$pingpong, model$range_bytes, burst_bytes(model))
  )
}

# The time in which the link fills its token bucket; 0 without one.
bucket_s <- function(model) max(burst_bytes(model), 0) / nominal_link(model)$bandwidth_bytes_per_s
