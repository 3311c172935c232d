# What the measurements show and no platform can express: a sentence for each named effect.
beyond_smpi <- function(model) {
  sharing <- model$sharing
  queues <- model$queues
  if (is.null(sharing$flow_bytes_per_s)) {
    return(NULL)
  }
  sizes <- log_grid(max(model$range_bytes[1], 1), model$range_bytes[2], 10)
  bursts <- sizes / curve_times(model$curves, sizes)$pingpong / sharing$flow_bytes_per_s
  c(
    Queues = if (isTRUE(queues$mouse_slowdown > 1.5)) {
      sprintf(
        "a mouse waits %s behind an elephant, and so do handshakes; in SimGrid nothing queues.",
        format_seconds(queues$mouse_queue_s)
      )
    },
    Bursts = if (max(bursts) > 2) {
      sprintf(
        "a lone message of %s travels %s times as fast as a stream can; SimGrid lets all do so.",
        format_bytes(sizes[which.max(bursts)]), three_digits(max(bursts))
      )
    },
    Staggering = if (isTRUE(queues$staggered_gain < SHARING_RATIO * sharing$duplex_gain)) {
      sprintf(paste(
        "a large exchange takes %s times as long if one rank reaches it late, as most do inside",
        "allreduce and alltoall; in SimGrid it does not."
      ), three_digits(sharing$duplex_gain / queues$staggered_gain))
    },
    Progress = if (isTRUE(model$handshake$progress < 0.5)) {
      sprintf(paste(
        "%.0f%% of a large transfer is done while the ranks compute without calling MPI; in",
        "SimGrid all of it."
      ), 100 * model$handshake$progress)
    },
    Waste = if (isTRUE(sharing$pairs_gain < SHARING_RATIO)) {
      sprintf(
        "flows that share a node lose %.0f%% of their total rate; in SimGrid none.",
        100 * (1 - sharing$pairs_gain)
      )
    }
  )
}
