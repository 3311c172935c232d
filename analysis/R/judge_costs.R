# The trial of the costs experiment, which sets the rendezvous, the processors' work, the caches,
# the token bucket and the calls inside a node.

path_of <- function(place, model) {
  ifelse(place == "inside" | is_one_node(model), "inside", "between")
}

# The benchmark's table for `lines`, each replayed between the hosts of its sample's `path`.
replay_by_path <- function(platform, hosts, path, flag, lines) {
  tables <- Map(function(lines, name) {
    pair <- if (name == "inside") hosts[c(1, 1)] else hosts[1:2]
    replayed_samples(platform, pair, c(flag, "input"), NO_COMPUTATION, lines)
  }, split(lines, path), sort(unique(path)))
  bind_rows(tables)[order(order(path)), , drop = FALSE]
}

# A `drained` sample found the token bucket as the `rested` one of its round had left it.
replay_costs <- function(platform, hosts, samples) {
  played <- rep(seq_len(nrow(samples)), 1 + (samples$test == "drained"))
  is_prelude <- duplicated(played, fromLast = TRUE)
  samples <- samples[played, ]
  samples$test[is_prelude] <- "rested"
  lines <- sprintf("%s %.0f %g", samples$test, samples$size_bytes, samples$away_s)
  replay_by_path(platform, hosts, samples$path, "--replay-costs", lines)$duration_s[!is_prelude]
}

costs_trial <- function(campaign, model) {
  if (!NROW(campaign$costs)) {
    return(NULL)
  }
  samples <- costs_samples(campaign)
  samples$test <- as.character(samples$test)
  samples$path <- path_of(samples$place, model)
  samples$is_oversubscribed <- oversubscribed_rows(campaign, "costs", samples)
  rounds <- tabulate(samples$place[samples$test == "exchange"], 2)[samples$place]
  is_zoos <- samples$place == "pair" & samples$test %in% c("clean", "elephant")
  samples$is_assumed <- rounds < FEWEST_OBSERVATIONS * (1 + (samples$place == "inside")) & !is_zoos
  # The model holds the time in MPI as a part of the message's time, and no finer.
  elephants <- samples[samples$test == "elephant", ]
  elephant_s <- vapply(split(elephants$time_s, elephants$place), median, 1)[samples$place]
  samples$slack_s <- ifelse(startsWith(samples$test, "polled"), PROVEN_ERROR * elephant_s, 0)
  # Without a token bucket, an idle link only shows cold caches.
  samples <- samples[!samples$test %in% c("rested", "drained") | !is.null(burst_bytes(model)), ]
  ranges <- split(samples, paste(samples$path, samples$test, decade_of(samples$size_bytes)))
  samples <- bind_rows(lapply(ranges, thin_rows, 2 * FEWEST_FOR_MEAN))
  sampled_trial(samples, c("path", "test"), replay_costs)
}
