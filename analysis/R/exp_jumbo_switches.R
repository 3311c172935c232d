# What the switch test says of the network between four nodes.

# Two flows share a link if they lose this much even in their best rounds. A link caps every round,
# while a disturbed machine only slows some.
SHARING_RATIO <- 0.85

# Three pairings, each with the rival in both directions, and each repeated.
is_switch_test_whole <- function(summary) {
  rows <- jumbo_rows(summary, "switch")
  sum(rows$rounds > 1 & !rows$is_impossible) == 3 * 2
}

# A row for each pairing, with the rival's worse direction; `other_way` is the better one's best.
switch_pairings <- function(summary) {
  rows <- jumbo_rows(summary, "switch")
  bind_rows(lapply(split(rows, rows$destination), function(directions) {
    data.frame(directions[which.min(directions$best), ], other_way = max(directions$best))
  }))
}

# What a mouse's one way gains across the trunk; 0 unless that stands out from the noise.
trunk_latency <- function(summary, neighbour) {
  mice <- jumbo_rows(summary, "quiet", "mice")
  inside_s <- mice$loaded[mice$destination == neighbour]
  across_s <- mice$loaded[mice$destination != neighbour]
  is_clear <- length(across_s) == 2 && isTRUE(exceeds(min(across_s), inside_s, "slight"))
  if (is_clear) (mean(across_s) - inside_s) / 2 else 0
}

# The one-way time of a mouse from the first host to each other. Ranks that wait for a core tell
# nothing of it.
mice_by_host <- function(summary, metadata) {
  mice <- jumbo_rows(summary, "quiet", "mice")
  mice <- mice[mice$source == 0, ]
  if (nrow(mice) == 3 && !is_oversubscribed(metadata)) {
    hosts <- metadata_list(metadata, "Hosts")
    data.frame(host = hosts[1 + mice$destination], one_way_s = mice$loaded / 2)
  }
}

# Switches that cost no bandwidth still show: two hosts are farther than the third, and alike.
find_hop <- function(mice, first_host) {
  if (is.null(mice)) {
    return(NULL)
  }
  mice <- mice[order(mice$one_way_s), ]
  steps_s <- diff(mice$one_way_s)
  if (exceeds(mice$one_way_s[2], mice$one_way_s[1], "slight") && steps_s[1] > 2 * steps_s[2]) {
    list(first_switch = c(first_host, mice$host[1]), latency_s = steps_s[1] + steps_s[2] / 2)
  }
}

find_trunk <- function(pairings, summary, metadata) {
  free <- pairings[which.max(pairings$best), ]
  crossing <- pairings[pairings$destination != free$destination, ]
  unhindered <- pmin(crossing$quiet, free$best * free$quiet)
  if (any(crossing$best * crossing$quiet > SHARING_RATIO * unhindered)) {
    return(NULL)
  }
  # Opposite flows on a duplex trunk are held back by the nodes, or by twice the trunk's rate.
  if_duplex <- pmin(unhindered, 2 * crossing$loaded)
  list(
    first_switch = metadata_list(metadata, "Hosts")[1 + c(0, free$destination)],
    bytes_per_s = mean(crossing$loaded),
    is_duplex = mean(crossing$other_way * crossing$quiet) > mean(crossing$loaded + if_duplex) / 2,
    latency_s = if (is_oversubscribed(metadata)) 0 else trunk_latency(summary, free$destination)
  )
}

# A node is as fast as the best flow that it took part in.
node_rates <- function(summary, hosts) {
  lone <- jumbo_rows(summary, "quiet", "elephants")
  best <- tapply(rep(lone$loaded, 2), hosts[1 + c(lone$source, lone$destination)], max)
  data.frame(host = names(best), bytes_per_s = as.vector(best))
}

# `finding` sums the test up in a word.
fit_switches <- function(summary, metadata) {
  if (!is_switch_test_whole(summary)) {
    return(list(finding = "undecided"))
  }
  pairings <- switch_pairings(summary)
  free <- pairings[which.max(pairings$best), ]
  trunk <- find_trunk(pairings, summary, metadata)
  mice <- mice_by_host(summary, metadata)
  all_lose <- free$best < SHARING_RATIO
  # Ranks that lack cores slow each other in every pairing, as a backbone would.
  has_backbone <- all_lose && !is_oversubscribed(metadata)
  findings <- c(
    trunk = !is.null(trunk), backbone = has_backbone, cores = all_lose,
    unexplained = any(pairings$best < SHARING_RATIO),
    none = !any(exceeds(1, pairings$best, "slight")), undecided = TRUE
  )
  list(
    finding = names(which.max(findings)),
    nodes = node_rates(summary, metadata_list(metadata, "Hosts")), trunk = trunk, mice = mice,
    hop = if (is.null(trunk)) find_hop(mice, metadata_list(metadata, "Hosts")[1]),
    backbone_bytes_per_s = if (has_backbone) free$loaded
  )
}
