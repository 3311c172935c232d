# Whether a campaign measured the rate of large messages, which every larger size is given.

# Smaller messages may still ride a token bucket, or another protocol.
WIRE_FROM_BYTES <- 1e5

# A budget must hold this many ping-pongs of half that size or more.
FEWEST_WIRE_SAMPLES <- 5
AMPLE_PINGPONGS <- 100

# A late receive skips a part of the rendezvous, which is lost in a time of this many latencies.
RENDEZVOUS_LATENCIES <- 50

# Where the time has not even doubled, the bytes are hidden in the latency.
reaches_wire <- function(model) {
  ends_s <- curve_time(model$curves$pingpong, c(0, model$range_bytes[2]))
  model$range_bytes[2] >= WIRE_FROM_BYTES && ends_s[2] >= 2 * ends_s[1]
}

# Whether the zoo drew its own sizes, wanted large ones, and had to save time on them.
was_thinned <- function(metadata) (metadata[["Thinning"]] %||% "none") != "none"

# On a slow link, a few samples behind a token bucket would pass for a fast one.
require_budget <- function(campaign) {
  metadata <- campaign$metadata$zoo
  if (!was_thinned(metadata) || !is_finished(metadata)) {
    return()
  }
  counts <- table(campaign$zoo$operation)
  large <- campaign$zoo$operation == "pingpong" & campaign$zoo$size_bytes >= WIRE_FROM_BYTES / 2
  fitted <- min(counts) * (1 - 1 / HELD_OUT_EVERY)
  if (sum(large) >= FEWEST_WIRE_SAMPLES && fitted >= FEWEST_OBSERVATIONS) {
    return()
  }
  budget_s <- metadata_number(metadata, "Budget-Seconds")
  better_s <- budget_s * max(AMPLE_PINGPONGS / max(counts[["pingpong"]], 1), 3)
  stalls <- fit_stalls(campaign)$lasting
  refuse(
    "a budget of %g s is too short for this network%s: it held %d ping-pongs, %d above %s. %s",
    budget_s,
    if (is.null(stalls)) "" else sprintf(", which stalls for %s", format_seconds(stalls$mean_s)),
    counts[["pingpong"]], sum(large), format_bytes(WIRE_FROM_BYTES / 2),
    sprintf("Measure again with --budget %.0f", 10 * ceiling(better_s / 10))
  )
}

# Where the zoo's sizes stop short of the wire, larger messages get the rate of jumbo's lone flows.
# Returns the fields of the model that change.
streamed_wire <- function(model, sharing) {
  from_bytes <- model$range_bytes[2] + 1
  if (reaches_wire(model) || !isTRUE(sharing$elephant_bytes > from_bytes)) {
    return(NULL)
  }
  ways <- 1 / c(sharing$flow_bytes_per_s, sharing$back_flow_bytes_per_s)
  # On an even link, the slower of two short measurements was disturbed.
  slope <- if (is.null(sharing$uneven_nodes)) min(ways) else mean(ways)
  ends_s <- curve_time(model$curves$pingpong, c(0, from_bytes))
  paid_s <- slope * from_bytes
  free_s <- ONE_WAY_RULES$most_free_part * paid_s
  line <- new_curve(from_bytes, clamp(ends_s[2] - paid_s, -free_s, ends_s[1]), slope)
  model <- with_unsampled_piece(model, line)
  model$range_bytes[2] <- sharing$elephant_bytes
  c(model[c("curves", "uncertainty", "range_bytes")], list(streamed_from_bytes = from_bytes))
}

with_unsampled_piece <- function(model, line) {
  curve <- model$curves$pingpong
  last <- nrow(curve)
  # Only a last piece may start below 0 s: the one before keeps its time at its largest size.
  if (curve$intercept_s[last] < 0) {
    curve[last, -1] <- list(0, curve_time(curve, line$from_bytes) / line$from_bytes)
  }
  model$curves$pingpong <- bind_rows(list(curve, line))
  start <- line["from_bytes"]
  known <- model$uncertainty$pingpong
  model$uncertainty$pingpong <- list(
    pieces = bind_rows(list(known$pieces, data.frame(start, line_errors(NULL), precision = NA))),
    breakpoints = bind_rows(list(known$breakpoints, data.frame(
      from_bytes = line$from_bytes, level = BREAKPOINT_LEVELS, low_bytes = line$from_bytes,
      high_bytes = line$from_bytes
    )))
  )
  model
}

# A ping-pong gives the mean of both directions. Without jumbo, only the late receives, which all
# go one way, tell that they differ.
one_way_findings <- function(campaign, model) {
  from_bytes <- max(model$thresholds$synchronous_from_bytes, WIRE_FROM_BYTES)
  rows <- which(campaign$zoo$operation == "recv" & campaign$zoo$size_bytes >= from_bytes)
  mean_s <- curve_time(model$curves$pingpong, campaign$zoo$size_bytes[rows])
  is_long <- mean_s > RENDEZVOUS_LATENCIES * curve_time(model$curves$pingpong, 0)
  is_open <- is.null(model$sharing$back_flow_bytes_per_s) && model$hosts[1] != model$hosts[2] &&
    is.null(model$steadiness$rate_change)
  if (!is_open || model$thresholds$source != "measured" || sum(is_long) < FEWEST_WIRE_SAMPLES) {
    return(NULL)
  }
  back <- typical_mean((sample_times(campaign, rows) / mean_s)[is_long])
  if (exceeds(max(back, 1 / back), 1, "clear") && back < 2) {
    finding("directions_unmeasured", "doubt", hosts = model$hosts[1:2], ratio = back / (2 - back))
  }
}

wire_findings <- function(campaign, model) {
  # What kept the sizes small.
  option <- if (was_thinned(campaign$metadata$zoo)) "budget" else "max-size"
  if (is.null(campaign$metadata$zoo[["Max-Size-Bytes"]])) option <- "none"
  c(
    if (!is.null(model$streamed_from_bytes)) {
      finding(
        "rate_streamed", "doubt",
        size_bytes = model$streamed_from_bytes - 1, option = option,
        rate = 1 / utils::tail(model$curves$pingpong$slope_s_per_byte, 1)
      )
    } else if (!reaches_wire(model)) {
      finding("rate_unmeasured", "doubt", size_bytes = model$range_bytes[2], option = option)
    },
    one_way_findings(campaign, model)
  )
}
