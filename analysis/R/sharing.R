# What limits flows that run at once: the part of the model that jumbo measures.

# Two flows share a link if they lose this much even in their best rounds. A link caps every round,
# while a disturbed machine only slows some.
SHARING_RATIO <- 0.85

is_crowded <- function(metadata) identical(metadata[["Waiting"]], "yielding")

# A row for each pairing: the rival's worse and better direction.
switch_pairings <- function(summary) {
  rows <- jumbo_rows(summary, "switch")
  bind_rows(lapply(split(rows, rows$destination), function(directions) {
    data.frame(directions[which.min(directions$best), ], other_way = max(directions$loaded))
  }))
}

find_trunk <- function(pairings, summary, hosts) {
  free <- which.max(pairings$best)
  crossing <- pairings[-free, ]
  unhindered <- pmin(crossing$quiet, pairings$best[free] * pairings$quiet[free])
  if (any(crossing$best * crossing$quiet > SHARING_RATIO * unhindered)) {
    return(NULL)
  }
  mice <- jumbo_rows(summary, "quiet", "mice")
  is_inside <- mice$destination == pairings$destination[free]
  detour_s <- (mean(mice$loaded[!is_inside]) - mean(mice$loaded[is_inside])) / 2
  list(
    first_switch = hosts[1 + c(0, pairings$destination[free])],
    bytes_per_s = mean(crossing$loaded),
    is_duplex = mean(crossing$other_way / crossing$loaded) > 1.4,
    latency_s = max(detour_s, 0, na.rm = TRUE)
  )
}

# A node is as fast as the best flow that it took part in.
node_rates <- function(summary, hosts) {
  lone <- jumbo_rows(summary, "quiet", "elephants")
  best <- tapply(rep(lone$loaded, 2), hosts[1 + c(lone$source, lone$destination)], max)
  data.frame(host = names(best), bytes_per_s = as.vector(best))
}

fit_switches <- function(summary, metadata) {
  hosts <- metadata_list(metadata, "Hosts")
  pairings <- switch_pairings(summary)
  if (nrow(pairings) < 3) {
    return(list())
  }
  free <- pairings[which.max(pairings$best), ]
  # Ranks that lack cores slow each other in every pairing, as a backbone would.
  list(
    nodes = node_rates(summary, hosts), trunk = find_trunk(pairings, summary, hosts),
    backbone_bytes_per_s = if (free$best < SHARING_RATIO && !is_crowded(metadata)) free$loaded
  )
}

# NULL unless jumbo timed a lone flow between the zoo's two ranks.
fit_sharing <- function(campaign, summary = jumbo_summary(campaign)) {
  lone <- if (!is.null(summary)) jumbo_rows(summary, "quiet", "elephants")
  flow_bytes_per_s <- lone$loaded[lone$source == 0 & lone$destination == 1]
  if (!length(flow_bytes_per_s)) {
    return(NULL)
  }
  metadata <- campaign$metadata$jumbo
  pairs <- jumbo_rows(summary, "pairs")
  pairs <- pairs[which.max(pairs$ratio), ]
  mice <- jumbo_rows(summary, "elephant", "mice")
  Filter(length, c(
    list(
      elephant_bytes = max(campaign$jumbo$size_bytes[campaign$jumbo$traffic == "elephants"]),
      flow_bytes_per_s = flow_bytes_per_s,
      duplex_gain = jumbo_rows(summary, "duplex", "duplex")$ratio,
      staggered_gain = jumbo_rows(summary, "duplex", "staggered")$ratio,
      chained_gain = jumbo_rows(summary, "duplex", "chained")$ratio,
      pairs = pairs$flows, pairs_gain = pairs$ratio,
      is_crowded = is_crowded(metadata),
      mouse_queue_s = pmax(mice$loaded - mice$quiet, 0),
      mouse_slowdown = mice$ratio,
      overlap = clamp(1 - jumbo_rows(summary, "overlap")$ratio, 0, 1)
    ),
    fit_switches(summary, metadata)
  ))
}
