# Triads and equal work on the cores of one node: the model's `memory` and `variation`.

NODE_COLUMNS <- list(
  cores = "count", working_set_bytes = "count", sweeps = "count", start_s = "number",
  duration_s = "seconds"
)
VARIATION_COLUMNS <- list(core = "size", start_s = "number", duration_s = "seconds")

FEWEST_WORK_SAMPLES <- 8

node_experiment <- function() {
  list(
    tables = list(node = NODE_COLUMNS, variation = VARIATION_COLUMNS),
    summarise = summarise_node,
    fit = function(campaign, summary, model) {
      list(
        memory = fit_node_memory(summary, campaign$metadata$node),
        variation = fit_variation(campaign$variation)
      )
    }
  )
}

# A row for each number of cores and each core's working set, with the total rate. Of each number's
# rows, the last `is_uncached`.
summarise_node <- function(campaign) {
  samples <- campaign[["node"]]
  if (!NROW(samples)) {
    return(NULL)
  }
  cells <- split(samples, samples[c("working_set_bytes", "cores")], drop = TRUE)
  rates <- bind_rows(lapply(unname(cells), function(cell) {
    first <- cell[1, c("cores", "working_set_bytes")]
    sweep_s <- max(typical_mean(cell$duration_s / cell$sweeps), SHORTEST_TIME_S)
    data.frame(first, bytes_per_s = first$cores * first$working_set_bytes / sweep_s)
  }))
  data.frame(rates, is_uncached = !duplicated(rates$cores, fromLast = TRUE), row.names = NULL)
}

# The working set of all the cores at which a byte's time is halfway from the best cache's to the
# memory's. A virtual machine reports a cache that it shares with others. NULL if none shows.
visible_cache_bytes <- function(rates) {
  time <- 1 / rates$bytes_per_s
  if (nrow(rates) > 2 && exceeds(time[nrow(rates)], min(time), "clear")) {
    halfway <- (min(time) + time[nrow(rates)]) / 2
    around <- max(which(time < halfway)) + 0:1
    bytes <- (rates$cores * rates$working_set_bytes)[around]
    exp(stats::approx(time[around], log(bytes), halfway)$y)
  }
}

# One core alone tells nothing of sharing.
fit_node_memory <- function(rates, metadata) {
  if (isTRUE(max(rates$cores, 0) > 1)) {
    domain_cores <- metadata_number(metadata, "Cores-Per-Domain", max(rates$cores))
    reported_bytes <- metadata_number(metadata, "Domain-Cache-Bytes", 0)
    caches <- c(
      visible_cache_bytes(rates[rates$cores == domain_cores, ]), reported_bytes[reported_bytes > 0]
    )
    triads <- data.frame(rates[rates$is_uncached, c("cores", "bytes_per_s")], row.names = NULL)
    describe_memory(triads, "measured", domain_cores, if (length(caches)) min(caches))
  }
}

# Standard deviations of the logarithm of a time. What slows all cores at once makes no rank wait
# for another, and is left out.
fit_variation <- function(samples) {
  times <- if (NROW(samples)) {
    logs <- log(pmax(samples$duration_s, SHORTEST_TIME_S))
    stats::na.omit(tapply(logs, samples[c("start_s", "core")], mean))
  }
  if (NROW(times) < FEWEST_WORK_SAMPLES || ncol(times) < 2) {
    return(NULL)
  }
  own <- exp(times - apply(times, 1, median))
  kept <- lapply(seq_len(ncol(own)), \(core) log(without_outliers(own[, core])))
  over_time <- mean(vapply(kept, stats::var, 1)) * ncol(own) / (ncol(own) - 1)
  # A core's speed drifts, so only what both halves of the campaign agree on is its own.
  halves <- split(as.data.frame(own), seq_len(nrow(own)) > nrow(own) / 2)
  levels <- lapply(halves, \(half) log(vapply(half, median, 1)))
  between <- stats::cov(levels[[1]], levels[[2]])
  list(
    between_cores = sqrt(max(between, 0)), over_time = sqrt(over_time),
    interval_s = exp(median(times))
  )
}
