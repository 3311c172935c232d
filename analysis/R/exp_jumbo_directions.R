# Links that are slower one way, from jumbo's lone flows.

# A single round counts if it lasted this long.
STEADY_FLOW_S <- 1

# A row for each direction that was timed alone: its ranks, its usual and its `best` rate, and
# whether it `is_slower` than the way back. A link caps every round, while a disturbed machine slows
# only some: so even its best round must be slower, and its usual one close to that.
lone_flows <- function(phases) {
  lone <- phases[phases$test == "quiet" & phases$traffic == "elephants" & phases$is_proven, ]
  flows <- bind_rows(lapply(split(lone, paste(lone$source, lone$destination)), function(rounds) {
    data.frame(
      rounds[1, c("source", "destination")],
      bytes_per_s = median(rounds$total_bytes_per_s), best = max(rounds$total_bytes_per_s),
      is_sure = nrow(rounds) > 1 || rounds$length_s >= STEADY_FLOW_S
    )
  }))
  if (NROW(flows)) {
    back <- match(paste(flows$destination, flows$source), paste(flows$source, flows$destination))
    is_capped <- flows$is_sure & !exceeds(flows$best, flows$bytes_per_s, "clear")
    flows$is_slower <- (is_capped & exceeds(flows$bytes_per_s[back], flows$best, "clear")) %in% TRUE
  }
  flows
}

is_slower_way <- function(flows, ends) {
  any(flows$is_slower & flows$source == ends[1] & flows$destination == ends[2])
}

# The ends whose every flow is as slow as one of the `slow` ones. `end` is a column of `flows`.
slow_ends <- function(flows, slow, end) {
  fastest <- tapply(flows$bytes_per_s, flows[[end]], max)[as.character(slow[[end]])]
  is_capped <- !exceeds(fastest, slow$bytes_per_s, "clear")
  unique(data.frame(rank = slow[[end]], bytes_per_s = as.vector(fastest))[is_capped, ])
}

# `nodes` has a row for each `host` whose link is slower in one `direction` ("out" or "in"), with
# that rate and its fastest one. `paths` are the slower flows that no node explains. Two nodes
# cannot tell a slow sender from a slow receiver: the sender is blamed.
fit_directions <- function(flows, hosts) {
  slow <- flows[flows$is_slower, ]
  if (!NROW(slow)) {
    return(NULL)
  }
  senders <- slow_ends(flows, slow, "source")
  slow <- slow[!slow$source %in% senders$rank, ]
  receivers <- slow_ends(flows, slow, "destination")
  slow <- slow[!slow$destination %in% receivers$rank, ]
  ends <- rbind(senders, receivers)
  fastest <- function(rank) max(flows$bytes_per_s[flows$source == rank | flows$destination == rank])
  list(
    nodes = data.frame(
      host = hosts[1 + ends$rank],
      direction = rep(c("out", "in"), c(nrow(senders), nrow(receivers))),
      bytes_per_s = ends$bytes_per_s, other_bytes_per_s = vapply(ends$rank, fastest, 1)
    ),
    paths = data.frame(from = hosts[1 + slow$source], to = hosts[1 + slow$destination])
  )
}

direction_findings <- function(sharing) {
  c(
    finding_per_row("uneven_link", "note", sharing$uneven_nodes),
    finding_per_row("uneven_path", "doubt", utils::head(sharing$uneven_paths, 1))
  )
}
