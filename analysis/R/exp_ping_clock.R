# The receiver's clock against the sender's. No message arrives before it was sent, so each empty
# round trip brackets their offset. The bounds below follow from that alone.

# Times are stored to the nanosecond.
CLOCK_ROUNDING_S <- 2e-9

# No working oscillator is off by more.
LARGEST_DRIFT <- 1e-3

clock_brackets <- function(exchanges) {
  list(
    time_s = (exchanges$send_start_s + exchanges$recv_end_s) / 2,
    upper_s = exchanges$peer_recv_end_s - exchanges$send_start_s + CLOCK_ROUNDING_S,
    lower_s = exchanges$peer_send_start_s - exchanges$recv_end_s - CLOCK_ROUNDING_S
  )
}

# The line that keeps furthest from all brackets, and how far any line inside them can lie from it.
# The room between the brackets is concave in the drift, so one search finds its top.
fit_clock_line <- function(brackets) {
  centre_s <- mean(range(brackets$time_s))
  elapsed_s <- brackets$time_s - centre_s
  limits <- function(drift) {
    c(max(brackets$lower_s - drift * elapsed_s), min(brackets$upper_s - drift * elapsed_s))
  }
  room_s <- function(drift) diff(limits(drift))
  drift <- stats::optimize(room_s, c(-1, 1) * LARGEST_DRIFT, maximum = TRUE, tol = 1e-13)$maximum
  line <- list(centre_s = centre_s, offset_s = mean(limits(drift)), drift = drift)
  if (room_s(drift) < 0) {
    return(c(line, drift_bound = NA, bound_s = NA))
  }
  drifts <- vapply(c(-1, 1) * LARGEST_DRIFT, function(end) {
    if (room_s(end) >= 0) end else stats::uniroot(room_s, sort(c(drift, end)), tol = 1e-13)$root
  }, 1)
  reach_s <- vapply(c(drift, seq(drifts[1], drifts[2], length.out = 101)), function(other) {
    max(abs(limits(other) - line$offset_s)) + abs(other - drift) * max(elapsed_s)
  }, 1)
  c(line, drift_bound = max(abs(drifts - drift)), bound_s = max(reach_s))
}

line_offset_s <- function(line, time_s) line$offset_s + line$drift * (time_s - line$centre_s)

# When NTP steers a clock during the run, no line fits. Each series then keeps to its own brackets.
series_corrections <- function(brackets, line, series) {
  along_s <- line_offset_s(line, brackets$time_s)
  upper_s <- as.vector(tapply(brackets$upper_s - along_s, series, min))
  lower_s <- as.vector(tapply(brackets$lower_s - along_s, series, max))
  list(shift_s = (upper_s + lower_s) / 2, bound_s = max(abs(upper_s - lower_s)) / 2)
}

align_clocks <- function(samples, metadata) {
  brackets <- clock_brackets(samples$exchanges)
  line <- fit_clock_line(brackets)
  is_steady <- !is.na(line$bound_s)
  local <- series_corrections(brackets, line, samples$exchanges$series)
  shift_s <- local$shift_s * !is_steady
  align <- function(table, columns) {
    table[columns] <- lapply(table[columns], function(time_s) {
      time_s - shift_s[table$series] - line_offset_s(line, time_s - line$offset_s)
    })
    table
  }
  samples$messages <- align(samples$messages, c("recv_start_s", "recv_end_s"))
  samples$exchanges <- align(samples$exchanges, c("peer_recv_end_s", "peer_send_start_s"))
  origin_s <- function(side) metadata_number(metadata, paste0(side, "-Clock-Origin-Seconds"))
  samples$clock <- list(
    offset_s = line$offset_s + origin_s("Receiver") - origin_s("Sender"),
    # An origin is read between two readings of the clock.
    bound_s = samples$timer_s + if (is_steady) {
      line$bound_s
    } else {
      local$bound_s + max(abs(shift_s))
    },
    drift = line$drift, drift_bound = line$drift_bound, is_steady = is_steady,
    alignment_bound_s = if (is_steady) line$bound_s else local$bound_s
  )
  samples
}
