# A configuration is a named character vector of SimGrid options. It uses the names of 3.32, which
# 4.x still takes; the reverse does not hold.

# SimGrid polls in steps of 100 us by default, and hangs at 0.
UNMEASURED_CALL_S <- 1e-7

format_number <- function(value) sprintf("%.9g", value)

# SimGrid applies a piece strictly above its threshold, and looks factors up with the envelope.
format_pieces <- function(from_bytes, offset, ...) {
  thresholds <- c(0, from_bytes[-1] - 1 + offset)
  values <- do.call(paste, c(lapply(list(...), format_number), sep = ":"))
  is_new <- c(TRUE, values[-1] != values[-length(values)])
  # A piece for size 0 alone cannot be told from the next one, which wins.
  is_shadowed <- duplicated(thresholds[is_new], fromLast = TRUE)
  paste(paste0(format_whole(thresholds), ":", values)[is_new][!is_shadowed], collapse = ";")
}

format_overheads <- function(curve) {
  format_pieces(curve$from_bytes, 0, curve$intercept_s, curve$slope_s_per_byte)
}

# SMPI adds its envelope to each message, and S4U adds none.
transfer_config <- function(transfer, link, envelope_bytes = ENVELOPE_BYTES) {
  latency_s <- transfer$intercept_s - envelope_bytes * transfer$slope_s_per_byte
  c(
    "smpi/lat-factor" = format_pieces(
      transfer$from_bytes, envelope_bytes, pmax(latency_s / link$latency_s, SMALLEST_LATENCY_FACTOR)
    ),
    "smpi/bw-factor" = format_pieces(
      transfer$from_bytes, envelope_bytes,
      1 / (transfer$slope_s_per_byte * link$bandwidth_bytes_per_s)
    )
  )
}

# The measurements already hold whatever TCP's window and acknowledgements cost.
UNDISTORTED <- c("network/TCP-gamma" = "0", "network/crosstraffic" = "0")

smpi_config <- function(model, link) {
  solved <- solve_smpi(model, link)
  threshold <- function(name) format_whole(min(model$thresholds[[name]], LARGEST_THRESHOLD))
  call <- function(name) format_number(max(model$calls[[name]] %||% UNMEASURED_CALL_S, 1e-9))
  c(
    "smpi/async-small-thresh" = threshold("detached_from_bytes"),
    "smpi/send-is-detached-thresh" = threshold("synchronous_from_bytes"),
    "smpi/os" = format_overheads(solved$send),
    "smpi/or" = format_overheads(solved$recv),
    "smpi/ois" = format_overheads(solve_overhead(model$curves$isend, model$range_bytes)),
    transfer_config(solved$transfer, link),
    "smpi/wtime" = call("wtime_s"),
    "smpi/iprobe" = call("iprobe_s"),
    "smpi/test" = call("test_s"),
    "smpi/grow-injected-times" = "no",
    tuned_collective_config(model),
    UNDISTORTED
  )
}
