headline_numbers <- function(model) {
  sizes <- log_grid(max(model$range_bytes[1], 1), model$range_bytes[2], per_decade = 100)
  times <- curve_times(model$curves, sizes)
  rates <- sizes / times$pingpong
  bandwidth <- rates[length(rates)]
  mice <- model$regimes$mice
  has_sends <- "send" %in% fitted_operations(model)
  thresholds <- model$thresholds
  value <- c(
    latency_s = mice$time_s %||% times$pingpong[1],
    bandwidth_bytes_per_s = bandwidth,
    half_bandwidth_bytes = if (rates[1] < bandwidth / 2) sizes[rates >= bandwidth / 2][1] else NA,
    send_overhead_s = if (has_sends) times$send[1] else NA,
    synchronous_from_bytes = if (has_sends) thresholds$synchronous_from_bytes else NA
  )
  formats <- list(format_seconds, format_rate, format_bytes, format_seconds, format_bytes)
  text <- mapply(function(value, format) {
    if (is.na(value)) "not measured" else if (is.finite(value)) format(value) else "none seen"
  }, value, formats)
  data.frame(value, text, label = c(
    paste("One-way latency of", if (length(mice)) "small messages" else format_bytes(sizes[1])),
    sprintf(
      "Bandwidth at %s (%s)", format_bytes(max(sizes)),
      format_scaled(8 * bandwidth, 1000^(1:4), c("kbit/s", "Mbit/s", "Gbit/s", "Tbit/s"))
    ),
    "Size that reaches half of that bandwidth",
    sprintf("Time in MPI_Send, for %s", format_bytes(sizes[1])),
    paste0(
      "Size from which a send waits for its receiver",
      if (thresholds$source == "inferred") " (inferred)"
    )
  ))
}
