#' The network in five numbers
#'
#' The latency and the bandwidth are read off the one-way curve at the two ends of the measured
#' sizes, and nothing is extrapolated. Among the smallest sizes the latency is the mice's time.
#'
#' @param model A model from [fit_model()] or [read_model()].
#' @return A data frame with the rows `latency_s`, `bandwidth_bytes_per_s`, `half_bandwidth_bytes`,
#'   `send_overhead_s` and `synchronous_from_bytes`, and the columns `value`, `text` (with its
#'   unit) and `label`. What was not measured has the value `NA`.
#' @examples
#' five_numbers(fit_model(example_campaign()))
#' @export
five_numbers <- function(model) {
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
