# Ping's tables, checked against each other and put on the sender's clock.

PING_KINDS <- c("grid", "timeout", "buffer", "late")

# Ping's answers about mice rest on messages that fit in any network's frame.
LARGEST_MOUSE_BYTES <- 1000

ping_tables <- function() {
  times <- function(...) stats::setNames(rep(list("number"), ...length()), c(...))
  list(
    ping = c(
      list(series = "count", size_bytes = "size", slept_s = "seconds"),
      times("send_start_s", "send_end_s", "recv_start_s", "recv_end_s")
    ),
    "ping-exchanges" = c(
      list(series = "count"),
      times("send_start_s", "send_end_s", "peer_recv_end_s", "peer_send_start_s", "recv_end_s")
    ),
    "ping-series" = list(
      series = "count", kind = PING_KINDS, size_bytes = "size", sleep_latencies = "number",
      messages = "count", captured = c("no", "yes"), stream_from_bytes = "number",
      stream_to_bytes = "number", sleep_s = "seconds", wall_offset_s = "number"
    )
  )
}

# In time order, with `series` as a row number of the table of series. A run that was killed may
# have written a last series that is not listed.
rows_of_series <- function(table, series) {
  table$series <- match(table$series, series$series)
  take_rows(table, order(table$series, table$send_start_s, na.last = NA, method = "radix"))
}

require_whole_series <- function(samples, listed) {
  counts <- tabulate(samples$messages$series, nrow(listed))
  wrong <- which(counts != listed$messages)[1]
  if (!is.na(wrong)) {
    refuse(
      "ping.csv is cut or garbled: series %.0f has %d messages, and ping-series.csv lists %.0f",
      listed$series[wrong], counts[wrong], listed$messages[wrong]
    )
  }
  wrong <- which(tabulate(samples$exchanges$series, nrow(listed)) == 0)[1]
  if (!is.na(wrong)) {
    refuse("ping-exchanges.csv is cut or garbled: series %.0f is missing", listed$series[wrong])
  }
}

# A list of `series`, `messages`, `exchanges`, `clock`, `latency_s` and `timer_s`.
ping_samples <- function(campaign) {
  metadata <- campaign$metadata$ping
  series <- campaign[["ping-series"]]
  series <- take_rows(series, order(series$series))
  samples <- list(
    messages = rows_of_series(campaign[["ping"]], series),
    exchanges = rows_of_series(campaign[["ping-exchanges"]], series),
    latency_s = metadata_number(metadata, "Latency-Seconds"),
    timer_s = timer_cost(campaign, "ping"),
    port_packets_per_mouse = metadata_number(metadata, "Packets-Per-Mouse", NA)
  )
  require_whole_series(samples, series)
  series$captured <- series$captured == "yes"
  series$first <- match(seq_len(nrow(series)), samples$messages$series)
  samples$series <- series
  samples$messages$position <- sequence(series$messages)
  align_clocks(samples, metadata)
}

# The rows of the messages of those kinds of series that have the sizes of mice, or else the
# smallest size.
mouse_rows <- function(samples, kinds = "grid") {
  series <- samples$series
  chosen <- series$kind %in% kinds
  largest <- max(LARGEST_MOUSE_BYTES, min(series$size_bytes[chosen], Inf))
  which((chosen & series$size_bytes <= largest)[samples$messages$series])
}

# Without the series that a capture slowed down, if others remain.
undisturbed <- function(samples, rows, table = samples$messages) {
  is_plain <- !samples$series$captured[table$series[rows]]
  if (any(is_plain)) rows[is_plain] else rows
}

# The same number, from 1, for series of the same size and sleep.
cell_numbers <- function(series) {
  keys <- paste(series$size_bytes, series$sleep_latencies)
  match(keys, unique(keys))
}

series_start_s <- function(samples) samples$messages$send_start_s[samples$series$first]

previous <- function(values, fill) c(fill, values)[seq_along(values)]

following <- function(values, fill) c(values, fill)[-1]
