# The trial of the transfers experiment. A flood is judged by the mean time of its sends, up to the
# one that waits for the receiver.

TRANSFER_KEYS <- c("path", "test", "block_bytes", "stride_bytes")

# Below this, two ways of timing a call differ by more than the call.
TRANSFER_SLACK_S <- 2e-7

flood_s <- function(samples, sent) samples$away_s / (sent + 1)

replay_transfers <- function(platform, hosts, samples) {
  lines <- sprintf(
    "%s %.0f %.0f %.0f %.0f %g", samples$test, samples$size_bytes, samples$block_bytes,
    samples$stride_bytes, samples$steps, samples$away_s
  )
  replayed <- replay_by_path(platform, hosts, samples$path, "--replay-transfers", lines)
  step_s <- replayed$duration_s / samples$steps
  ifelse(samples$test == "flood", flood_s(samples, replayed$sent), step_s)
}

# Plain messages and blocking collectives only serve for comparison, and have their own trials.
judged_transfers <- function(samples, path) {
  typical <- typical_floods(samples, path$eager_limit_bytes)
  blocked_bytes <- typical$size_bytes[typical$sent < typical$steps]
  floods <- samples[samples$test == "flood" & samples$size_bytes %in% blocked_bytes, ]
  floods$time_s <- flood_s(floods, floods$sent)
  is_plain <- samples$test %in% c("round_trip", "exchange") & samples$block_bytes == 0
  is_left <- is_plain | samples$test %in% c("allreduce", "alltoall", "isend_exchange", "flood")
  rbind(samples[!is_left, ], floods)
}

transfers_trial <- function(campaign, model) {
  if (!NROW(campaign$transfers)) {
    return(NULL)
  }
  samples <- bind_rows(by_transfers_path(campaign, model, judged_transfers))
  if (!nrow(samples)) {
    return(NULL)
  }
  samples$path <- path_of(samples$place, model)
  samples$is_oversubscribed <- FALSE
  samples$slack_s <- TRANSFER_SLACK_S
  # Of a wait after computing, the model holds only its part of the whole collective.
  is_wait <- samples$test == "iallreduce_away"
  samples$slack_s[is_wait] <- samples$away_s[is_wait] / 20
  cells <- split(samples, samples[c(TRANSFER_KEYS, "size_bytes")], drop = TRUE)
  samples <- bind_rows(lapply(cells, thin_rows, 2 * FEWEST_FOR_MEAN))
  sampled_trial(samples, TRANSFER_KEYS, replay_transfers)
}
