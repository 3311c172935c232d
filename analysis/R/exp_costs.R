# The costs experiment: what messages cost the processors, and who must be inside MPI for them to
# move. It runs between the zoo's `pair` of ranks, and `inside` a node.

ELEPHANT_TESTS <- c("elephant", "sender_away", "receiver_away", "polled_send", "polled_recv")
COSTS_TESTS <- c(
  "clean", "fresh", "exchange", "next_send", "next_recv", "send", "isend", "recv", "rested",
  "drained", ELEPHANT_TESTS
)

# Where the two sides' work is this part of a large message's time, the processors set the pace.
BUSY_SHARE <- 0.5

# Cache misses that cost less are not told from none.
FRESH_SLOWDOWN <- 1.15

costs_experiment <- function() {
  list(
    tables = list(costs = list(
      place = c("pair", "inside"), test = COSTS_TESTS, size_bytes = "size", away_s = "seconds",
      start_s = "number", duration_s = "seconds"
    )),
    fit = function(campaign, summary, model) fit_costs(campaign, model)
  )
}

# NULL for too few samples. A curve may break at `threshold`, and does not go beyond `below`.
cost_curve <- function(samples, test, threshold, below = Inf) {
  rows <- samples[samples$test == test & samples$size_bytes < below, ]
  if (nrow(rows) >= FEWEST_OBSERVATIONS && length(unique(rows$size_bytes)) >= FEWEST_SIZES) {
    curve_around(rows[order(rows$size_bytes), c("size_bytes", "time_s", "start_s")], threshold)
  }
}

# A call that needs its absent peer lasts until that is back; else about as long as ever.
fit_progress <- function(elephants, typical_s) {
  halfway_s <- (typical_s[["elephant"]] + median(elephants$away_s)) / 2
  waited <- function(test) typical_s[[test]] > halfway_s
  list(needs_receiver = waited("receiver_away"), needs_sender = waited("sender_away"))
}

# NULL unless the large message needed a rendezvous, and each of its tests ran.
fit_elephants_costs <- function(samples, threshold) {
  elephants <- samples[samples$away_s > 0 & samples$size_bytes >= threshold, ]
  typical_s <- vapply(split(elephants$time_s, elephants$test, drop = TRUE), median, 1)
  if (all(ELEPHANT_TESTS %in% names(typical_s))) {
    work_s <- typical_s[["polled_send"]] + typical_s[["polled_recv"]]
    share <- work_s / typical_s[["elephant"]]
    list(
      handshake = fit_progress(elephants, typical_s), processor = list(
        busy_share = if (share > BUSY_SHARE) 1 else share,
        sender_share = typical_s[["polled_send"]] / work_s
      )
    )
  }
}

# Pairs of samples of one size, from two tests of the same rounds.
paired_costs <- function(samples, first, second) {
  rows <- lapply(c(first, second), function(test) samples[samples$test == test, ])
  both <- seq_len(min(vapply(rows, nrow, 1L)))
  data.frame(
    size_bytes = rows[[1]]$size_bytes[both], first_s = rows[[1]]$time_s[both],
    second_s = rows[[2]]$time_s[both]
  )
}

# The median ratio of the second test to the first, in the size bin where it is largest.
largest_slowdown <- function(pairs) {
  ratios <- split(pairs$second_s / pairs$first_s, floor(log2(pairs$size_bytes)))
  max(vapply(Filter(\(bin) length(bin) >= FEWEST_TO_OUTVOTE, ratios), median, 1), 0)
}

# NULL without enough samples.
fit_burst <- function(samples, model) {
  pairs <- paired_costs(samples, "rested", "drained")
  if (nrow(pairs) >= FEWEST_OBSERVATIONS) {
    if (exceeds(largest_slowdown(pairs), 1, "marked")) tested_burst_bytes(pairs, model) else 0
  }
}

fit_path_costs <- function(samples, threshold) {
  curve <- function(test, ...) cost_curve(samples, test, threshold, ...)
  trains <- list(
    next_send = curve("next_send", threshold), next_recv = curve("next_recv", threshold)
  )
  is_fresh_slower <- largest_slowdown(paired_costs(samples, "clean", "fresh")) > FRESH_SLOWDOWN
  elephants <- fit_elephants_costs(samples, threshold)
  list(
    handshake = elephants$handshake,
    processor = Filter(length, c(
      elephants$processor, if (all(lengths(trains))) trains, list(exchange = curve("exchange"))
    )),
    freshness = Filter(length, list(
      clean = curve("clean"), fresh = if (is_fresh_slower) curve("fresh")
    ))
  )
}

fit_inside_calls <- function(samples, threshold) {
  curves <- Map(\(test) cost_curve(samples, test, threshold), c("send", "isend", "recv"))
  if (all(lengths(curves))) c(curves, synchronous_from_bytes = min(threshold, LARGEST_THRESHOLD))
}

# The timer's cost is spread over a train, and over both ways of a round trip.
costs_samples <- function(campaign) {
  samples <- campaign$costs
  steps <- c(exchange = 8, next_send = 7, next_recv = 8, clean = 2, fresh = 2)
  timed <- steps[as.character(samples$test)]
  cost_s <- timer_cost(campaign, "costs") / ifelse(is.na(timed), 1, timed)
  samples$time_s <- pmax(samples$duration_s - cost_s, SHORTEST_TIME_S)
  samples
}

fit_costs <- function(campaign, model) {
  if (!NROW(campaign$costs)) {
    return(NULL)
  }
  samples <- costs_samples(campaign)
  pair <- samples[samples$place == "pair", ]
  inside <- samples[samples$place == "inside", ]
  threshold <- inside_threshold(campaign$metadata$costs)
  calls <- fit_inside_calls(inside, threshold)
  paths <- list(between = fit_path_costs(pair, model$thresholds$synchronous_from_bytes))
  fields <- list(bursts = Filter(length, list(bytes = fit_burst(pair, model))))
  pingpong <- model$inside %||% fit_inside(campaign)
  if (length(calls) && length(pingpong)) {
    fields$inside <- c(pingpong, calls)
    paths$inside <- fit_path_costs(inside, threshold)
  }
  for (feature in names(paths$between)) {
    found <- Filter(length, lapply(paths, `[[`, feature))
    fields[[feature]] <- replace(as.list(model[[feature]]), names(found), found)
  }
  fields
}
