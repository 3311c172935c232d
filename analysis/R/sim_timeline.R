# A run's calls over time, as src/timeline.h reduces them.

# What the timelines of one page may take together, before they are encoded.
TIMELINES_BYTES <- 5.6e6

packed_timeline <- function(timeline, span_s) {
  packed <- c("calls", "cells")
  c(replace(timeline, packed, lapply(timeline[packed], memCompress, "gzip")), span_s = span_s)
}

simulated_timeline <- function(calls_path, ranks, span_s, most_bytes = TIMELINES_BYTES) {
  span_s <- max(span_s, SHORTEST_TIME_S)
  packed_timeline(.Call(C_simulated_timeline, calls_path, ranks, span_s, most_bytes), span_s)
}

# From a spy's log that has a trace.
trace_timeline <- function(log, most_bytes = TIMELINES_BYTES) {
  starts_s <- log$ranks$start_s - min(log$ranks$start_s)
  span_s <- max(starts_s + log$ranks$span_s, SHORTEST_TIME_S)
  files <- path.expand(spy_trace_files(log))
  packed_timeline(.Call(C_traced_timeline, files, starts_s, span_s, most_bytes), span_s)
}
