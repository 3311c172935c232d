# Solves for the overheads and the transfer time under which SMPI reproduces the model's curves.
# SMPI (3.32 to 4.1) times a message of s bytes on a route of latency L and bandwidth B as
#   os(s) + X(s) + or(s),   X(s) = L * lat_factor + (s + 16) / (B * bw_factor)
# and drops os and or in synchronous mode. docs/simgrid.md has the rest.

# At 0, SimGrid starves a flow that has a rival.
SMALLEST_LATENCY_FACTOR <- 1e-5
LARGEST_BANDWIDTH_FACTOR <- 100

# How closely the overheads follow the best that SMPI can express, before a span is split.
OVERHEAD_TOLERANCE <- 0.005

# The link that the factors are relative to: the smallest time, and the largest sizes' rate.
nominal_link <- function(model) {
  one_way <- model$curves$pingpong
  largest <- model$range_bytes[2]
  time_s <- curve_time(one_way, c(model$range_bytes[1], largest))
  slope <- one_way$slope_s_per_byte[piece_at(one_way, largest)]
  list(
    latency_s = signif(max(time_s[1], SHORTEST_TIME_S), 4),
    bandwidth_bytes_per_s = signif(1 / max(slope, 0.5 * time_s[2] / max(largest, 1)), 5)
  )
}

line_through <- function(ends, time_s) {
  slope <- if (ends[2] > ends[1]) diff(time_s) / diff(ends) else 0
  c(time_s[1] - slope * ends[1], slope)
}

# The lowest times at both ends, not below `wanted_s`, that sound factors can produce. A flat
# piece gets the link's own bandwidth where that changes next to nothing.
feasible_transfer <- function(ends, wanted_s, one_way_s, link) {
  padded <- ends + ENVELOPE_BYTES
  latency_s <- SMALLEST_LATENCY_FACTOR * link$latency_s
  harmless <- SMALLEST_TRANSFER_PART * one_way_s[1] / padded[2]
  slope <- clamp(harmless * link$bandwidth_bytes_per_s, 1 / LARGEST_BANDWIDTH_FACTOR, 1) /
    link$bandwidth_bytes_per_s
  low <- latency_s + padded[1] * max(slope, (wanted_s - latency_s) / padded)
  high <- max(wanted_s[2], low + slope * diff(ends))
  c(low, high, if (diff(ends) > 0) (high - low) / diff(ends) else slope)
}

# An overhead that is assumed to be nothing stays so, and then costs the tables no piece.
exported_times <- function(model, size_bytes) {
  lapply(model$curves, function(curve) pmax(curve_time(curve, size_bytes), 0))
}

# One span of sizes, inside one mode and one piece of every curve.
solve_span <- function(ends, model, link) {
  mode <- mode_at(model$thresholds, ends[1])
  times <- exported_times(model, ends)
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

span_misfit <- function(span, ends, model) {
  sizes <- round(seq(ends[1], ends[2], length.out = 7))
  mode <- mode_at(model$thresholds, ends[1])
  wanted <- serial_overheads(exported_times(model, sizes), mode)
  off <- function(line, time_s) abs(line[1] + line[2] * sizes - time_s) / (time_s + SHORTEST_TIME_S)
  max(off(span$send, wanted$send_s), off(span$recv, wanted$recv_s))
}

# Overheads that bend, or a transfer time that would shrink with the size, take several spans.
solve_spans <- function(ends, model, link) {
  span <- solve_span(ends, model, link)
  is_narrow <- ends[2] + ENVELOPE_BYTES < 1.25 * (ends[1] + ENVELOPE_BYTES)
  if (is_narrow || span_misfit(span, ends, model) <= OVERHEAD_TOLERANCE) {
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
  model$curves$pingpong <- without_free_bytes(model$curves$pingpong)
  starts <- span_starts(model)
  last <- max(model$range_bytes[2], 2 * max(starts))
  spans <- unlist(recursive = FALSE, Map(function(from, to) {
    solve_spans(c(from, to), model, link)
  }, starts, c(starts[-1] - 1, last)))
  solved <- lapply(c(send = "send", recv = "recv", transfer = "transfer"), function(name) {
    lines <- vapply(spans, `[[`, c(0, 0), name)
    simplify_curve(new_curve(vapply(spans, `[[`, 1, "from_bytes"), lines[1, ], lines[2, ]))
  })
  c(solved, list(isend = model$curves$isend))
}
