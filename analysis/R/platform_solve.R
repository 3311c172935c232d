# Solves for the overheads and the transfer time under which SMPI reproduces the model's curves.
# SMPI (3.32 to 4.1) times a message of s bytes on a route of latency L and bandwidth B as
#   os(s) + X(s) + or(s),   X(s) = L * lat_factor + (s + 16) / (B * bw_factor)
# and drops os and or in synchronous mode. docs/methods/export.md has the rest.

# At 0, SimGrid starves a flow that has a rival.
SMALLEST_LATENCY_FACTOR <- 1e-5

LARGEST_BANDWIDTH_FACTOR <- 1e6

# A burst no longer shows in a message this many times its size.
BEYOND_BURST <- 2000

# The least that a byte of the transfer takes. The wire is paid first; but a measured burst passes
# for free, so that much may give way to the overheads, and the one-way time itself may beat it, or
# grow more slowly.
wire_slope <- function(padded, wanted_s, one_way_s, link) {
  wire <- 1 / link$bandwidth_bytes_per_s
  if (is.null(link$burst_bytes)) {
    return(wire)
  }
  middle <- function(values) {
    exp(mean(log(pmax(values, SMALLEST_TRANSFER_PART * one_way_s) / padded)))
  }
  paid <- max(middle(wanted_s), middle(wire * (padded - link$burst_bytes)))
  growth <- max(line_through(padded, one_way_s)[2], 10 * wire / LARGEST_BANDWIDTH_FACTOR)
  min(wire, paid, middle(one_way_s), if (padded[2] > padded[1]) growth)
}

# The line that sound factors can produce, which misses `wanted_s` at both `ends` by the same part
# of `scale_s`: not at all, if it grows at least by `slope` and leaves at least `latency_s`.
sound_transfer <- function(ends, wanted_s, scale_s, latency_s, slope) {
  padded <- ends + ENVELOPE_BYTES
  balanced <- function(values, by) sum(values * rev(scale_s)) / sum(by * rev(scale_s))
  line <- line_through(padded, wanted_s)
  if (line[2] < slope) line <- c(balanced(wanted_s - slope * padded, 1), slope)
  if (line[1] < latency_s) line <- c(latency_s, max(balanced(wanted_s - latency_s, padded), slope))
  c(line[1] + ENVELOPE_BYTES * line[2], line[2])
}

# The model's times at each size, and the overheads `send_s` and `recv_s` that come closest to them.
# An overhead that is assumed to be nothing stays so, and then costs the tables no piece.
exported_times <- function(model, size_bytes, link) {
  times <- lapply(model$curves, function(curve) pmax(curve_time(curve, size_bytes), 0))
  times$wire <- wire_times(link$bandwidth_bytes_per_s, link$burst_bytes, size_bytes)
  # Beyond the measured sizes, a line may beat the wire.
  times$pingpong <- pmax(times$pingpong, if (is.null(link$burst_bytes)) times$wire else 1e-12)
  overheads <- serial_overheads(times, mode_at(model$thresholds, size_bytes))
  c(times[c("pingpong", "send", "recv")], overheads, list(size_bytes = size_bytes))
}

line_misfits <- function(line, size_bytes, time_s, scale_s = time_s) {
  abs(line[1] + line[2] * size_bytes - time_s) / (scale_s + SHORTEST_TIME_S)
}

# The lines of one span of exported_times(), inside one mode. The overheads fill what the transfer
# leaves, so only without them does the one-way time miss.
solve_span <- function(times, link) {
  sizes <- times$size_bytes
  ends <- lapply(times, `[`, c(1, length(sizes)))
  overheads_s <- ends$send_s + ends$recv_s
  wanted_s <- ends$pingpong - overheads_s
  transfer <- sound_transfer(
    ends$size_bytes, wanted_s, if (any(overheads_s > 0)) overheads_s else ends$pingpong,
    SMALLEST_LATENCY_FACTOR * link$latency_s,
    wire_slope(ends$size_bytes + ENVELOPE_BYTES, wanted_s, ends$pingpong, link)
  )
  room_s <- ends$pingpong - transfer[1] - transfer[2] * ends$size_bytes
  filling <- ifelse(overheads_s > 0 & room_s > 0, room_s / overheads_s, 0)
  send <- line_through(ends$size_bytes, filling * ends$send_s)
  recv <- line_through(ends$size_bytes, filling * ends$recv_s)
  list(
    send = send, recv = recv, transfer = transfer,
    misfits = line_misfits(send + transfer + recv, sizes, times$pingpong),
    overhead_misfits = c(
      line_misfits(send, sizes, times$send_s, times$send),
      line_misfits(recv, sizes, times$recv_s, times$recv)
    )
  )
}

mode_starts <- function(model) {
  unlist(model$thresholds[c("detached_from_bytes", "synchronous_from_bytes")], use.names = FALSE)
}

span_starts <- function(model) {
  thresholds <- mode_starts(model)
  below <- function(name, limit) Filter(\(size) size < limit, curve_breaks(model$curves[[name]]))
  starts <- c(
    0, thresholds, curve_breaks(model$curves$pingpong), below("send", thresholds[2]),
    below("recv", thresholds[1])
  )
  sort(unique(starts[is.finite(starts)]))
}

# Curves for `send` and `recv` (the overheads) and for `transfer` (X).
solve_smpi <- function(model, link) {
  link$burst_bytes <- burst_bytes(model)
  starts <- span_starts(model)
  last <- max(model$range_bytes[2], 2 * max(starts), BEYOND_BURST * link$burst_bytes)
  sizes <- cell_ends(starts, last)
  times <- exported_times(model, sizes, link)
  spans <- fewest_spans(sizes, starts, mode_starts(model), model$range_bytes, function(points) {
    solve_span(lapply(times, `[`, points), link)
  })
  Map(\(name) spans_curve(spans, name), c("send", "recv", "transfer"))
}

# An overhead that nothing else bears on keeps its own pieces, if a table has room for them.
solve_overhead <- function(curve, range_bytes) {
  if (nrow(curve) <= MOST_TABLE_ROWS) {
    return(curve)
  }
  sizes <- cell_ends(curve$from_bytes, max(range_bytes[2], 2 * curve$from_bytes))
  time_s <- curve_time(curve, sizes)
  spans_curve(name = "line", fewest_spans(sizes, curve$from_bytes, 0, range_bytes, \(points) {
    line <- line_through(sizes[range(points)], time_s[range(points)])
    misfits <- line_misfits(line, sizes[points], time_s[points])
    list(line = line, misfits = 0 * misfits, overhead_misfits = misfits)
  }))
}
