# The sentences of what a spy log shows.

spy_wordings <- function() {
  list(
    partial_log = "the log is partial: the command was not seen to end",
    rank_bottleneck = say_rank_bottleneck,
    pair_bottleneck = \(pair) {
      sprintf(
        "Pair: %d to %d, with %s messages (%s). The sender spent %s on them, and the receiver %s.",
        pair$source, pair$destination, format_count(pair$messages), format_bytes(pair$bytes),
        format_seconds(pair$send_s), format_seconds(pair$receive_s)
      )
    },
    size_bottleneck = \(found) {
      sprintf(
        "Sizes: %s take %s of the time spent on messages; %s of %s alone take %s.", found$regime,
        format_percent(found$regime_share), if (found$is_collective) "collectives" else "messages",
        format_range(found), format_percent(found$share)
      )
    },
    unmeasured_sizes = \(found) {
      sprintf(
        "sizes %s %s lie outside the campaign's range of %s: up to %s messages, %s of the time",
        if (found$size_bytes > found$to_bytes) "up to" else "down to",
        format_bytes(found$size_bytes), format_range(found), format_count(found$messages),
        format_percent(found$share)
      )
    }
  )
}

say_rank_bottleneck <- function(found) {
  work <- if (found$is_balanced) {
    "all have about the same work, so none holds the rest up"
  } else {
    sprintf(
      "%d has the most work, %s outside MPI against a mean of %s", found$busiest,
      format_seconds(found$work_s), format_seconds(found$mean_work_s)
    )
  }
  sprintf(
    "Rank: %s. Rank %d waits most (%s in MPI).", work, found$idlest, format_percent(found$mpi_share)
  )
}
