# Jumbo: flows with and without rivals, and intra-node messages. It sets the model's `sharing` and
# `queues`.

jumbo_experiment <- function() {
  list(
    tables = list(jumbo = list(
      round = "count", phase = "count", test = JUMBO_TESTS, flow = "count", traffic = JUMBO_TRAFFIC,
      source = "size", destination = "size", pacing = "number", size_bytes = "size",
      pause_s = "seconds", start_s = "number", duration_s = "seconds"
    ), local = ZOO_COLUMNS),
    summarise = summarise_jumbo,
    write = function(summary, campaign, folder) {
      write_table(summary$tests, file.path(folder, "jumbo-summary.csv"))
    },
    derived = "jumbo-summary.csv",
    fit = function(campaign, summary, model) {
      fields <- fit_flows(campaign, summary)
      c(fields, list(inside = fit_inside(campaign)), streamed_wire(model, fields$sharing))
    },
    findings = function(model) c(sharing_findings(model$sharing), direction_findings(model$sharing))
  )
}

# The table of `tests`, and what they say of `directions`, and of the `switches` between four nodes.
summarise_jumbo <- function(campaign) {
  if (!NROW(campaign$jumbo)) {
    return(NULL)
  }
  metadata <- campaign$metadata$jumbo
  phases <- jumbo_phases(campaign$jumbo)
  tests <- summarise_phases(phases)
  list(
    tests = tests, switches = fit_switches(tests, metadata),
    directions = fit_directions(lone_flows(phases), metadata_list(metadata, "Hosts"))
  )
}

# The most that any number of pairs moved, relative to one. A gain counts only beyond its noise.
pairs_gain <- function(pairs) {
  gains <- ifelse((pairs$low > 1) %in% TRUE, pairs$ratio, pmin(pairs$ratio, 1))
  if (length(gains)) max(gains)
}

# The chance that an exchange in step leaves the next one staggered; NULL if none did. Unlike a
# stall, that lasts: each rank then sees exchanges of one and of three times a flow's time in turn.
slip_chance <- function(jumbo, flow_bytes_per_s) {
  chained <- jumbo[jumbo$traffic == "chained", ]
  ratios <- split(chained$duration_s * flow_bytes_per_s / chained$size_bytes, chained$phase)
  counts <- vapply(ratios, function(ratio) {
    slow <- which(exceeds(ratio, 1, "marked"))
    has_slipped <- length(slow) > 1 && exceeds(mean(ratio[slow[1]:length(ratio)]), 1, "marked")
    if (has_slipped) c(1, max(slow[1] - 1 - (ratio[slow[1]] > 2.5), 1)) else c(0, length(ratio))
  }, numeric(2))
  if (sum(counts[1, ]) > 0) sum(counts[1, ]) / sum(counts[2, ])
}

# The model's `sharing`, `queues` and `handshake`; NULL unless jumbo timed a lone flow between the
# zoo's two ranks.
fit_flows <- function(campaign, summary) {
  lone <- if (!is.null(summary)) jumbo_rows(summary$tests, "quiet", "elephants")
  flow_bytes_per_s <- lone$loaded[lone$source == 0 & lone$destination == 1]
  if (!length(flow_bytes_per_s)) {
    return(NULL)
  }
  metadata <- campaign$metadata$jumbo
  possible <- summary$tests[!summary$tests$is_impossible, ]
  pairs <- jumbo_rows(possible, "pairs")
  mice <- jumbo_rows(possible, "elephant", "mice")
  has_four_nodes <- length(unique(metadata_list(metadata, "Hosts"))) >= 4
  sharing <- c(
    list(
      elephant_bytes = max(campaign$jumbo$size_bytes[campaign$jumbo$traffic == "elephants"]),
      flow_bytes_per_s = flow_bytes_per_s,
      back_flow_bytes_per_s = lone$loaded[lone$source == 1 & lone$destination == 0],
      uneven_nodes = summary$directions$nodes, uneven_paths = summary$directions$paths,
      duplex_gain = jumbo_rows(possible, "duplex", "duplex")$ratio,
      pairs = utils::tail(sort(pairs$flows), 1), pairs_gain = pairs_gain(pairs),
      is_crowded = is_oversubscribed(metadata)
    ),
    if (has_four_nodes) summary$switches
  )
  queues <- list(
    staggered_gain = jumbo_rows(possible, "duplex", "staggered")$ratio,
    chained_gain = jumbo_rows(possible, "duplex", "chained")$ratio,
    slip_chance = slip_chance(campaign$jumbo, flow_bytes_per_s),
    mouse_queue_s = pmax(mice$loaded - mice$quiet, 0), mouse_slowdown = mice$ratio
  )
  list(
    sharing = Filter(NROW, sharing), queues = Filter(length, queues),
    handshake = progress_handshake(clamp(1 - jumbo_rows(possible, "progress")$ratio, 0, 1))
  )
}

# From the part of a large transfer that is done while both ranks compute, which cannot tell that
# the sender is needed too.
progress_handshake <- function(progress) {
  if (length(progress)) {
    list(progress = progress, between = list(needs_receiver = progress < 0.5, needs_sender = FALSE))
  }
}

sharing_findings <- function(sharing) {
  c(
    if (identical(sharing$finding, "undecided")) finding("switches_undecided", "doubt"),
    if (identical(sharing$finding, "unexplained")) finding("switches_unexplained", "doubt")
  )
}
