# A program may stream this much faster than the benchmark's triad, by its compiler or its stores.
STREAMING_HEADROOM <- 1.25

# The most that one core of this machine streams, in bytes per second. NULL where the model's own
# rate holds for it: the `simulator`, from time_simulator(), is one of the measured nodes.
simulator_streaming <- function(model, simulator) {
  memory <- model[["memory"]] %||% return(NULL)
  is_alike <- identical(simulator$processor, model$node$processor)
  bench <- if (memory$source != "measured" || !is_alike) find_program("smpi-zoo-bench")
  rate <- if (!is.null(bench)) parse_numbers(run_child(c(bench, "--triad"))$stdout, ".")
  if (isTRUE(rate > 0)) STREAMING_HEADROOM * rate
}

# How long each row's number of `cores` on `host` take together, if each needs `alone_s` alone and
# moves `bytes`.
simulate_triads <- function(platform, host, rows) {
  lines <- sprintf("%.0f %.9g %.9g", rows$cores, rows$alone_s, rows$bytes)
  words <- c("--replay-triads", "input")
  replayed_samples(platform, rep(host, max(rows$cores)), words, NO_COMPUTATION, lines)$duration_s
}
