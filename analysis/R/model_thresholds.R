# The three ways to send (eager, detached, synchronous), and the times that each can produce.

# Where nothing was measured, smaller messages stay eager. Programs count on that, and would
# deadlock in the simulator otherwise.
ASSUMED_EAGER_BYTES <- 1024

# The part of the one-way time that is always left to the network.
SMALLEST_TRANSFER_PART <- 0.002

mode_at <- function(thresholds, size_bytes) {
  starts <- c(0, thresholds$detached_from_bytes, thresholds$synchronous_from_bytes)
  c("eager", "detached", "synchronous")[findInterval(size_bytes, starts)]
}

# A send and a late receive often overlap, and add up to more than the room that the one-way time
# leaves. The longer one then gives way first, which keeps the relative errors smallest.
share_room <- function(send_s, recv_s, room_s) {
  send_s <- pmin(send_s, pmax(room_s / 2, room_s - recv_s))
  list(send_s = send_s, recv_s = pmin(recv_s, room_s - send_s))
}

# The overheads that come closest to the measured `times` (a list by operation) when sender,
# network and receiver must take turns. `times$wire` is paid first.
serial_overheads <- function(times, mode) {
  recv_s <- times$recv * (mode == "eager")
  room_s <- times$pingpong - clamp(
    times$wire, SMALLEST_TRANSFER_PART * times$pingpong, times$pingpong
  )
  share_room(times$send * (mode != "synchronous"), recv_s, room_s)
}

# What the four operations then last.
serial_times <- function(times, mode) {
  mode <- rep_len(mode, length(times$pingpong))
  overheads <- serial_overheads(times, mode)
  times$send <- ifelse(mode == "synchronous", times$pingpong, overheads$send_s)
  times$recv <- ifelse(mode == "eager", overheads$recv_s, times$pingpong - overheads$send_s)
  times
}

curve_times <- function(curves, size_bytes) {
  lapply(curves, function(curve) pmax(curve_time(curve, size_bytes), SHORTEST_TIME_S))
}

# The thresholds under which the curves are best explained. A protocol change breaks some curve,
# so only breakpoints are tried. No send below `blocks_from_bytes` may be synchronous.
infer_thresholds <- function(curves, range_bytes, blocks_from_bytes = ASSUMED_EAGER_BYTES + 1) {
  sizes <- log_grid(range_bytes[1], range_bytes[2], per_decade = 100)
  times <- curve_times(curves, sizes)
  burst_bytes <- curve_burst_bytes(curves$pingpong, range_bytes)
  times$wire <- wire_times(link_rate(curves$pingpong, range_bytes, burst_bytes), burst_bytes, sizes)
  eager_to <- ASSUMED_EAGER_BYTES + 1
  starts <- c(eager_to, unlist(lapply(curves, curve_breaks)), range_bytes[2] + 1)
  starts <- sort(unique(c(starts[starts >= eager_to], blocks_from_bytes)))
  misfit_below <- function(mode) {
    serial <- lapply(serial_times(times, mode), pmax, SHORTEST_TIME_S)
    misfit <- abs(log(serial$send / times$send)) + abs(log(serial$recv / times$recv))
    c(0, cumsum(misfit))[first_at(sizes, starts)]
  }
  eager <- misfit_below("eager")
  detached <- misfit_below("detached")
  synchronous <- misfit_below("synchronous")
  pairs <- expand.grid(first = seq_along(starts), second = which(starts >= blocks_from_bytes))
  pairs <- pairs[pairs$first <= pairs$second, ]
  misfit <- eager[pairs$first] + detached[pairs$second] - detached[pairs$first] -
    synchronous[pairs$second]
  # Overheads can mimic the later modes, but would hide their transfers from contention. So of
  # nearly equal answers, the lowest thresholds win.
  best <- pairs[which(misfit <= min(misfit) + 0.001 * length(sizes))[1], ]
  list(detached_from_bytes = starts[best$first], synchronous_from_bytes = starts[best$second])
}

# NULL if the campaign holds no search. A missing mode starts where the next one does, or at Inf.
measured_thresholds <- function(metadata) {
  if (is.null(metadata[["Synchronous-From-Bytes"]])) {
    return(NULL)
  }
  synchronous <- metadata_number(metadata, "Synchronous-From-Bytes")
  list(
    detached_from_bytes = min(metadata_number(metadata, "Detached-From-Bytes"), synchronous),
    synchronous_from_bytes = synchronous,
    source = "measured"
  )
}

settle_thresholds <- function(metadata, curves, range_bytes) {
  measured <- measured_thresholds(metadata)
  if (is.null(measured)) {
    return(c(infer_thresholds(curves, range_bytes), source = "inferred"))
  }
  searched <- metadata_number(metadata, "Thresholds-Searched-To-Bytes")
  if (is.finite(measured$synchronous_from_bytes) || searched >= range_bytes[2]) {
    return(measured)
  }
  synchronous <- infer_thresholds(curves, range_bytes, searched + 1)$synchronous_from_bytes
  list(
    detached_from_bytes = min(measured$detached_from_bytes, synchronous),
    synchronous_from_bytes = synchronous, source = "inferred", searched_to_bytes = searched
  )
}
