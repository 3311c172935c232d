# SimGrid has no negative latency. A last piece that starts below 0 s becomes steps of ever lower
# rates, each a line through the origin, down to the wire's own.

# How far a step strays from the piece, on the log scale.
RATE_STEP_MISFIT <- 0.02

without_free_bytes <- function(curve) {
  wire <- curve[nrow(curve), ]
  if (wire$intercept_s >= 0) {
    return(curve)
  }
  free_bytes <- -wire$intercept_s / wire$slope_s_per_byte
  steps <- round(-log1p(-free_bytes / wire$from_bytes) / (2 * RATE_STEP_MISFIT))
  paid_part <- exp(-2 * RATE_STEP_MISFIT * (steps:0))
  starts <- ceiling(free_bytes / (1 - paid_part[-1] * exp(-RATE_STEP_MISFIT)))
  stepped <- new_curve(c(wire$from_bytes, starts), 0, wire$slope_s_per_byte * paid_part)
  bind_rows(list(curve[-nrow(curve), ], stepped[!duplicated(stepped[1], fromLast = TRUE), ]))
}
