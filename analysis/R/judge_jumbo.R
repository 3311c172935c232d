# The trial of jumbo's flows, which set the links' rates and how they are shared.

# The tests of mechanisms that no plain file has. A mouse behind an elephant is replayed on every
# platform, since programs meet it most.
MECHANISM_TRAFFIC <- c("staggered", "chained", "progress")

# What each phase shows, in seconds: a round trip of mice, the computing and wait of the progress
# test, or the time that the flows take to move one message each.
phase_times <- function(jumbo) {
  phases <- jumbo_phases(jumbo)
  moved_bytes <- phases$size_bytes * phases$flows * (1 + phases$traffic %in% TWO_WAY)
  pause_s <- jumbo$pause_s[match(phases$phase, jumbo$phase)]
  phases$time_s <- data.table::fcase(
    is_probe(phases$traffic), phases$time_s,
    phases$traffic == "progress", phases$time_s + pause_s,
    rep(TRUE, nrow(phases)), moved_bytes / phases$total_bytes_per_s
  )
  phases[phases$is_proven & is.finite(phases$time_s), ]
}

# Paced mice find cold caches and sleeping cores, which the zoo's do not. So they are judged on what
# a route or a rival adds to those between the zoo's ranks: a time, or perhaps a factor.
without_pacing <- function(rows, model) {
  is_mice <- rows$traffic == "mice"
  is_base <- is_mice & rows$test == "quiet" & rows$source == 0 & rows$destination == 1
  if (!any(is_base)) {
    return(rows[!is_mice, ])
  }
  base <- rows[is_base, ]
  unpaced_s <- 2 * typical_mean(curve_time(model$curves$pingpong, log_grid(1, 999, 10)))
  added <- function(time_s, base_s) pmax(time_s - base_s + unpaced_s, SHORTEST_TIME_S)
  scaled <- function(time_s, base_s) time_s / base_s * unpaced_s
  mice <- rows[is_mice, ]
  rows$measured_s[is_mice] <- pmax(
    added(mice$measured_s, base$measured_s), scaled(mice$measured_s, base$measured_s)
  )
  rows$low_s[is_mice] <- pmin(added(mice$low_s, base$high_s), scaled(mice$low_s, base$high_s))
  rows$high_s[is_mice] <- pmax(added(mice$high_s, base$low_s), scaled(mice$high_s, base$low_s))
  rows[!is_base, ]
}

# On oversubscribed cores, a test that moved about as much as any may have been paced by them.
# So were pairs that together moved less than a lone flow between the same nodes: no link does that.
is_paced_by_cores <- function(rows, lone_bytes_per_s) {
  is_stream <- !is_probe(rows$traffic) & rows$traffic != "progress"
  rate <- rows$size_bytes * rows$flows * (1 + rows$traffic %in% TWO_WAY) / rows$measured_s
  is_near_most <- rate * (1 + VERDICT_LIMITS$flow[["usable"]]) > max(rate[is_stream], 0)
  is_below_lone <- rows$test == "pairs" &
    rate * (1 + VERDICT_LIMITS$flow[["good"]]) < (lone_bytes_per_s %||% 0)
  rows$flows > 1 & (is_near_most | is_below_lone | !is_stream)
}

# The hosts of each row, and whether it tests a trunk.
with_places <- function(rows, model) {
  host <- function(ranks) ifelse(is.na(ranks), "", model$hosts[ranks + 1])
  side <- function(ranks) host(ranks) %in% model$sharing$trunk$first_switch
  data.frame(
    rows,
    from = host(rows$source), to = host(rows$destination), rival_from = host(rows$rival_source),
    rival_to = host(rows$rival_destination),
    crosses_trunk = side(rows$source) != side(rows$destination)
  )
}

# A row for each test, with one `phase` that stands for it. Cats set nothing.
measured_flows <- function(campaign, model) {
  phases <- phase_times(campaign$jumbo)
  phases <- phases[phases$traffic != "cats", ]
  if (!nrow(phases)) {
    return(NULL)
  }
  test <- do.call(paste, phases[JUMBO_KEYS])
  times <- split(phases$time_s, factor(test, unique(test)))
  rows <- data.frame(
    phases[!duplicated(test), c(JUMBO_KEYS, "phase", "size_bytes")], typical_times(times)
  )
  # A link caps every round, while a disturbed machine only slows some.
  rows$low_s <- pmin(rows$low_s, vapply(times, quantile, 1, 0.1))
  rows <- rows[order(match(rows$test, JUMBO_TESTS), rows$traffic, rows$source, rows$destination), ]
  rows <- without_pacing(rows, model)
  rows$is_bounded <- oversubscribed_rows(campaign, "jumbo", rows) &
    is_paced_by_cores(rows, model$sharing$flow_bytes_per_s)
  is_mechanism <- rows$traffic %in% MECHANISM_TRAFFIC | rows$test == "elephant"
  rows$limits <- ifelse(is_mechanism, "other", "flow")
  data.frame(with_places(rows, model), target_s = rows$measured_s, row.names = NULL)
}

# NA for a test that the platform has no hosts or no mechanisms for.
replay_flows <- function(rows, jumbo, platform, hosts) {
  hosts <- hosts[seq_len(match(NA, c(hosts, NA)) - 1)]
  flows <- jumbo[!duplicated(jumbo[c("phase", "flow")]), ]
  lacks_hosts <- pmax(flows$source, flows$destination) >= length(hosts)
  is_wanted <- length(platform$mechanisms) > 0 | !rows$traffic %in% MECHANISM_TRAFFIC
  flows <- flows[flows$phase %in% setdiff(rows$phase[is_wanted], flows$phase[lacks_hosts]), ]
  if (!nrow(flows)) {
    return(rep(NA_real_, nrow(rows)))
  }
  elephant_bytes <- max(jumbo$size_bytes[jumbo$traffic == "elephants"], 2^17)
  flows$size_bytes[is_probe(flows$traffic)] <- elephant_bytes
  simulated <- phase_times(simulate_flows(platform, hosts, flows))
  simulated$time_s[match(rows$phase, simulated$phase)]
}

flows_trial <- function(campaign, model) {
  rows <- if (NROW(campaign$jumbo)) measured_flows(campaign, model)
  if (!NROW(rows)) {
    return(NULL)
  }
  list(
    rows = rows,
    replay = function(platform, hosts) replay_flows(rows, campaign$jumbo, platform, hosts),
    # This test is the measurement of the queue, and plain SimGrid has none.
    account = function(rows, plain_s) {
      is_queue <- rows$test == "elephant" & plain_s < rows$measured_s
      account_for(rows, "queues", plain_s, ifelse(is_queue, rows$measured_s, plain_s))
    },
    grade = grade_times
  )
}

flow_subjects <- function(table) {
  data.table::fcase(
    table$test == "elephant", "queues",
    table$traffic == "mice", "latency",
    table$test == "quiet", "routes",
    default = "sharing"
  )
}
