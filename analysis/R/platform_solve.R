# Solves for the overheads and the transfer time under which SMPI reproduces the model's curves.
# SMPI (3.32 to 4.1) times a message of s bytes on a route of latency L and bandwidth B as
#   os(s) + X(s) + or(s),   X(s) = L * lat_factor + (s + 16) / (B * bw_factor)
# and drops os and or in synchronous mode. docs/methods/export.md has the rest.

# At 0, SimGrid starves a flow that has a rival.
SMALLEST_LATENCY_FACTOR <- 1e-5

# How closely a span follows the best that SMPI can express, before it is split.
SPAN_TOLERANCE <- 0.005

# A span is split no further than this ratio of sizes: for its overheads, and for its one-way time.
NARROWEST_SPANS <- c(overheads = 1.25, one_way = 1.02)

# The least that a byte of the transfer takes. The wire is paid first; but a measured burst passes
# for free, so that much may give way to the overheads, and the one-way time itself may beat it.
wire_slope <- function(padded, wanted_s, one_way_s, link) {
  wire <- 1 / link$bandwidth_bytes_per_s
  if (is.null(link$burst_bytes)) {
    return(wire)
  }
  middle <- function(values) {
    exp(mean(log(pmax(values, SMALLEST_TRANSFER_PART * one_way_s) / padded)))
  }
  paid <- max(middle(wanted_s), middle(wire * (padded - link$burst_bytes)))
  min(wire, paid, middle(one_way_s))
}

# The lowest times at both ends, not below `wanted_s`, that sound factors can produce; and the
# slope.
feasible_transfer <- function(ends, wanted_s, one_way_s, link) {
  padded <- ends + ENVELOPE_BYTES
  latency_s <- SMALLEST_LATENCY_FACTOR * link$latency_s
  slope <- wire_slope(padded, wanted_s, one_way_s, link)
  low <- latency_s + padded[1] * max(slope, (wanted_s - latency_s) / padded)
  high <- max(wanted_s[2], low + slope * diff(ends))
  c(low, high, if (diff(ends) > 0) (high - low) / diff(ends) else slope)
}

# An overhead that is assumed to be nothing stays so, and then costs the tables no piece.
exported_times <- function(model, size_bytes, link) {
  times <- lapply(model$curves, function(curve) pmax(curve_time(curve, size_bytes), 0))
  c(times, list(wire = wire_times(link$bandwidth_bytes_per_s, link$burst_bytes, size_bytes)))
}

# One span of sizes, inside one mode and one piece of every curve.
solve_span <- function(ends, model, link) {
  mode <- mode_at(model$thresholds, ends[1])
  times <- exported_times(model, ends, link)
  wanted <- serial_overheads(times, mode)
  transfer <- feasible_transfer(
    ends, times$pingpong - wanted$send_s - wanted$recv_s, times$pingpong, link
  )
  overheads <- share_room(wanted$send_s, wanted$recv_s, pmax(times$pingpong - transfer[1:2], 0))
  list(
    from_bytes = ends[1],
    send = line_through(ends, overheads$send_s),
    recv = line_through(ends, overheads$recv_s),
    transfer = c(transfer[1] - transfer[3] * ends[1], transfer[3])
  )
}

# The worst relative errors of the span's overheads, and of its one-way time.
span_misfits <- function(span, ends, model, link) {
  sizes <- round(seq(ends[1], ends[2], length.out = 7))
  times <- exported_times(model, sizes, link)
  wanted <- serial_overheads(times, mode_at(model$thresholds, ends[1]))
  off <- function(line, time_s, scale_s = time_s) {
    max(abs(line[1] + line[2] * sizes - time_s) / (scale_s + SHORTEST_TIME_S))
  }
  c(
    overheads = max(
      off(span$send, wanted$send_s, times$send), off(span$recv, wanted$recv_s, times$recv)
    ),
    one_way = off(span$send + span$transfer + span$recv, times$pingpong)
  )
}

# Overheads that bend, or a time that grows more slowly than the wire's, take several spans.
solve_spans <- function(ends, model, link) {
  span <- solve_span(ends, model, link)
  is_wide <- ends[2] + ENVELOPE_BYTES >= NARROWEST_SPANS * (ends[1] + ENVELOPE_BYTES)
  if (!any(is_wide & span_misfits(span, ends, model, link) > SPAN_TOLERANCE)) {
    return(list(span))
  }
  middle <- floor(sqrt(prod(ends + ENVELOPE_BYTES))) - ENVELOPE_BYTES
  c(solve_spans(c(ends[1], middle), model, link), solve_spans(c(middle + 1, ends[2]), model, link))
}

span_starts <- function(model) {
  thresholds <- unlist(model$thresholds[c("detached_from_bytes", "synchronous_from_bytes")])
  below <- function(name, limit) Filter(\(size) size < limit, curve_breaks(model$curves[[name]]))
  starts <- c(
    0, thresholds, curve_breaks(model$curves$pingpong), below("send", thresholds[2]),
    below("recv", thresholds[1])
  )
  sort(unique(starts[is.finite(starts)]))
}

# Curves for `send`, `recv` and `isend` (the overheads) and for `transfer` (X).
solve_smpi <- function(model, link) {
  link$burst_bytes <- burst_bytes(model)
  starts <- span_starts(model)
  # The last span is extrapolated, so it must lie where a burst no longer shows.
  last <- max(model$range_bytes[2], 2 * max(starts), burst_bytes(model) / SPAN_TOLERANCE)
  spans <- unlist(recursive = FALSE, Map(function(from, to) {
    solve_spans(c(from, to), model, link)
  }, starts, c(starts[-1] - 1, last)))
  solved <- lapply(c(send = "send", recv = "recv", transfer = "transfer"), function(name) {
    lines <- vapply(spans, `[[`, c(0, 0), name)
    simplify_curve(new_curve(vapply(spans, `[[`, 1, "from_bytes"), lines[1, ], lines[2, ]))
  })
  c(solved, list(isend = model$curves$isend))
}
