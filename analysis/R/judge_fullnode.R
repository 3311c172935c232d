# The trial of the full-node experiment: its rings and streams set what a node's ranks share, and
# its collectives their algorithms and corrections.

FULLNODE_KEYS <- c("nodes", "ranks_per_node", "operation")

# For one operation on one layout. Beyond, fewer of its sizes are replayed.
MOST_REPLAYED_MESSAGES <- 3e4

# One size for each bin that the fit used, with all its samples. Where a bin holds several sizes, as
# in older campaigns, its samples are moved along the measured curve.
replayed_series <- function(samples, cells) {
  ranks <- cells$nodes[1] * cells$ranks_per_node[1]
  messages <- ranks * if (cells$operation[1] %in% c("allgather", "alltoall")) ranks else 10
  curve_s <- function(size_bytes) log_interpolate(cells$size_bytes, cells$time_s, size_bytes)
  kept <- thin_rows(cells, max(MOST_REPLAYED_MESSAGES %/% messages, FEWEST_TO_OUTVOTE))
  cell <- match(size_bin(samples$size_bytes), size_bin(kept$size_bytes))
  samples <- samples[!is.na(cell), ]
  kept <- kept[stats::na.omit(cell), ]
  size_bytes <- 8 * ceiling(kept$size_bytes / 8) # in whole doubles, which the reductions need
  data.frame(
    kept[c(FULLNODE_KEYS, "notice_s")], size_bytes, samples["is_oversubscribed"],
    time_s = samples$time_s * curve_s(size_bytes) / curve_s(samples$size_bytes)
  )
}

# A copy and a sum send nothing, and are tried within the collectives.
fullnode_trial <- function(campaign, model) {
  cells <- summarise_fullnode(campaign)
  cells <- cells[cells$operation %in% c("ring", "pairs", COLLECTIVES), ]
  if (!NROW(cells)) {
    return(NULL)
  }
  by_series <- function(rows) split(rows, do.call(paste, rows[FULLNODE_KEYS]))
  series <- by_series(cells)
  samples <- Map(replayed_series, by_series(fullnode_samples(campaign))[names(series)], series)
  samples <- bind_rows(samples)
  # No replay knows how full the token buckets were.
  samples$slack_s <- bucket_s(model) * (samples$nodes > 1)
  model$machine <- NULL # the samples were taken on the measured nodes
  topology <- model_topology(model, max(cells$nodes), max(cells$ranks_per_node), has_runtime = TRUE)
  sampled_trial(samples, FULLNODE_KEYS, function(platform, hosts, samples) {
    platform$mechanisms$queues$queues.slip_chance <- NULL # a size's time is a typical one
    replay_fullnode(replace(platform, "topology", list(topology)), samples)
  }, is_summary(campaign))
}
