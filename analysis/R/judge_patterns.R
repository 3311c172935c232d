# Measured patterns against the same code's times in SimGrid.

PATTERN_KEYS <- c("pattern", "ranks", "size_bytes")

# Among fewer samples a stall cannot be told from a second mode, and the median stands in.
FEWEST_FOR_MEAN <- 12

pattern_key <- function(rows) do.call(paste, rows[PATTERN_KEYS])

# The time of one step, for each pattern and size. `scatter` is the mean's standard error.
pattern_times <- function(campaign) {
  samples <- campaign$patterns
  samples <- samples[order(samples$pattern, samples$ranks, samples$size_bytes), ]
  step_s <- (samples$duration_s - timer_cost(campaign, "patterns")) / samples$steps
  key <- pattern_key(samples)
  typical <- lapply(split(step_s, factor(key, unique(key))), function(times) {
    times[inside_fences(times / max(median(times), SHORTEST_TIME_S))]
  })
  rows <- samples[!duplicated(key), PATTERN_KEYS]
  data.frame(
    pattern = as.character(rows$pattern), rows[-1], samples = lengths(typical),
    measured_s = vapply(typical, function(times) {
      if (length(times) < FEWEST_FOR_MEAN) median(times) else mean(times)
    }, 1),
    scatter = vapply(typical, \(times) stats::sd(times) / mean(times) / sqrt(length(times)), 1),
    row.names = NULL
  )
}

# NA for the patterns of four ranks, if the platform has no hosts for them.
replay_patterns <- function(platform, hosts, rows) {
  ranks <- if (anyNA(hosts[seq_len(max(rows$ranks))])) 2 else max(rows$ranks)
  simulated <- pattern_times(simulate_campaign(platform, hosts[seq_len(ranks)], NULL, "patterns"))
  simulated$measured_s[match(pattern_key(rows), pattern_key(simulated))]
}

# NULL if the campaign has no patterns. An error is signed: above 0, SimGrid is too slow.
pattern_errors <- function(campaign, platform, hosts) {
  if (!NROW(campaign$patterns)) {
    return(NULL)
  }
  rows <- pattern_times(campaign)
  rows$simulated_s <- replay_patterns(platform, hosts, rows)
  rows$default_s <- replay_patterns(without_configuration(platform), hosts, rows)
  rows$error <- rows$simulated_s / rows$measured_s - 1
  rows$default_error <- rows$default_s / rows$measured_s - 1
  rows$is_crowded <- rows$ranks == max(rows$ranks) & is_crowded(campaign$metadata$patterns)
  rows$verdict <- grade_patterns(rows)
  if (anyNA(rows$error)) caution("the platform lacks hosts for the patterns of four ranks")
  rows[!is.na(rows$error), ]
}
