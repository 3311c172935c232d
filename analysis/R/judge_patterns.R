# The trial of the patterns, which are never fitted.

PATTERN_KEYS <- c("pattern", "ranks", "size_bytes")

# The mean error of each kind, in a good platform.
GOOD_PATTERN_MEANS <- c("point-to-point" = 0.15, collective = 0.30, advanced = 0.15)

pattern_key <- function(rows) do.call(paste, rows[PATTERN_KEYS])

# The time of one step, for each pattern and size.
pattern_times <- function(campaign) {
  samples <- campaign$patterns
  samples <- samples[order(samples$pattern, samples$ranks, samples$size_bytes), ]
  step_s <- (samples$duration_s - timer_cost(campaign, "patterns")) / samples$steps
  key <- pattern_key(samples)
  rows <- samples[!duplicated(key), PATTERN_KEYS]
  data.frame(
    pattern = as.character(rows$pattern), rows[-1],
    typical_times(split(step_s, factor(key, unique(key)))),
    row.names = NULL
  )
}

# NA for the patterns of four ranks, if the platform has no hosts for them, and for those that need
# the runtime, if it has none.
replay_patterns <- function(rows, platform, hosts) {
  ranks <- if (anyNA(hosts[seq_len(max(rows$ranks))])) 2 else max(rows$ranks)
  wanted <- setdiff(rows$pattern, if (!length(platform$mechanisms)) RUNTIME_PATTERNS)
  if (!length(wanted)) {
    return(rep(NA_real_, nrow(rows)))
  }
  simulated <- pattern_times(simulate_campaign(
    platform, hosts[seq_len(ranks)], NULL, "patterns",
    options = c("--budget", REPLAY_BUDGET_S, "--patterns", paste(wanted, collapse = ","))
  ))
  simulated$measured_s[match(pattern_key(rows), pattern_key(simulated))]
}

# The messages that some rank must send in one step, whatever the algorithm.
messages_sent <- function(rows) {
  data.table::fcase(
    rows$pattern == "stream", 8,
    rows$pattern == "halo", 2,
    rows$pattern == "alltoall", rows$ranks - 1,
    default = 1
  )
}

# Where a lone message was measured to beat a stream, a file that is true to it lets streams beat
# the link too. The real ones take their bytes' time.
account_for_bursts <- function(rows, model) {
  one_way_s <- function(size_bytes) curve_time(model$curves$pingpong, size_bytes)
  largest <- model$range_bytes[2]
  rate <- max(model$sharing$flow_bytes_per_s, largest / one_way_s(largest))
  lone_s <- one_way_s(rows$size_bytes)
  streamed_s <- messages_sent(rows) * rows$size_bytes / rate
  account_for(rows, "bursts", lone_s, ifelse(lone_s < rows$size_bytes / rate, streamed_s, lone_s))
}

patterns_trial <- function(campaign, model) {
  if (!NROW(campaign$patterns)) {
    return(NULL)
  }
  rows <- data.frame(pattern_times(campaign), limits = "other")
  rows$is_bounded <- oversubscribed_rows(campaign, "patterns", rows)
  series <- split(rows, data.table::rleid(rows$pattern, rows$ranks))
  rows$is_scheduled <- unlist(lapply(series, function(rows) {
    times_the_scheduler(rows$measured_s, rows$is_bounded)
  }))
  rows$target_s <- rows$measured_s
  list(
    rows = rows,
    replay = function(platform, hosts) replay_patterns(rows, platform, hosts),
    account = function(rows, plain_s) account_for_bursts(rows, model),
    grade = function(rows) {
      rows <- grade_times(rows)
      rows$verdict[rows$is_scheduled & rows$verdict != "bad"] <- UNJUDGED
      rows
    }
  )
}

pattern_means <- function(rows) {
  judged <- rows[rows$verdict != UNJUDGED, ]
  kind <- factor(PATTERN_KINDS[judged$pattern], unique(PATTERN_KINDS))
  columns <- intersect(c("error", "plain_error", "default_error"), names(rows))
  bind_rows(lapply(split(judged, kind, drop = TRUE), function(part) {
    data.frame(kind = PATTERN_KINDS[[part$pattern[1]]], lapply(abs(part[columns]), mean))
  }))
}
