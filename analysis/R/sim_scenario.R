# From what a user asks for to a platform and a placement. A `request` may hold:
#   nodes, ranks_per_node, hostfile   the placement; `traced` has each rank's host in a spy's log
#   usual                             the placement if none of those is given
#   platform                          the path of a file whose hosts and links to use
#   changes                           see network_factors()
#   without                           names of mechanisms, "all", "calibration" or "watchdog"
#   seed                              to draw the measured noise from
#   simulator                         see time_simulator()

# So many polls in a row, while nothing else happens on any rank, are taken for a deadlock.
ENDLESS_POLLS <- 5e6

# For each traced rank, the number of its node. Ranks that shared a node share one again.
traced_nodes <- function(traced, nodes = NULL, ranks_per_node = NULL) {
  if (is.null(nodes) && is.null(ranks_per_node)) {
    return(match(traced, unique(traced)))
  }
  per_node <- ranks_per_node %||% ceiling(length(traced) / nodes)
  if (isTRUE(nodes * per_node < length(traced))) {
    refuse("%.0f x %.0f places are too few for %d ranks", nodes, per_node, length(traced))
  }
  ceiling(seq_along(traced) / per_node)
}

# The size of topology that has these hosts: spare ones carry their number.
nodes_for <- function(hosts) {
  numbers <- as.numeric(sub("node-", "", grep("^node-[0-9]{1,5}$", hosts, value = TRUE)))
  min(max(length(unique(hosts)), numbers), MOST_NODES)
}

scenario_platform <- function(model, request, nodes, cores) {
  platform <- campaign_platform(model, nodes, cores, request$simulator)
  if (!is.null(request$platform)) platform$topology <- file_platform(request$platform)$topology
  if (!is.null(request$seed)) platform$mechanisms$noise <- noise_mechanism(model, request$seed)
  if (length(request$changes)) {
    factors <- network_factors(request$changes, model)
    is_inside_too <- is_one_node(model) || isTRUE(request$is_inside_too)
    platform <- change_network(platform, factors, is_inside_too)
  }
  if ("calibration" %in% request$without) {
    platform$config <- platform$config["smpi/host-speed"]
  }
  is_off <- names(platform$mechanisms) %in% request$without |
    any(c("all", "calibration") %in% request$without)
  # The runtime stays, to keep the account.
  account <- list(account = 1)
  if (!"watchdog" %in% request$without) account$watchdog.polls <- ENDLESS_POLLS
  platform$mechanisms <- c(platform$mechanisms[!is_off], list(account = account))
  platform
}

# The hosts that ranks fill, in order.
scenario_hosts <- function(platform, request) {
  if (is.null(request$platform)) {
    return(platform$topology$hosts$name)
  }
  unique(offered_hosts(platform, request$platform, NULL))
}

listed_scenario <- function(model, request) {
  listed <- read_hostfile(request$hostfile)
  platform <- scenario_platform(model, request, nodes_for(listed), max(table(listed), 1))
  placement <- hostfile_placement(platform$topology, request$hostfile)
  ranks <- if (is.null(request$traced)) length(placement) else length(request$traced)
  if (length(placement) < ranks) {
    refuse("%s has %d places for %d ranks", request$hostfile, length(placement), ranks)
  }
  list(platform = platform, placement = placement[seq_len(ranks)])
}

# A list of the `platform` and the `placement`.
scenario <- function(model, request) {
  if (!is.null(request$hostfile)) {
    return(listed_scenario(model, request))
  }
  is_sized <- length(c(request$nodes, request$ranks_per_node)) > 0
  named <- request$traced %||% request$usual
  node <- if (!is.null(request$traced) || !is_sized) {
    traced_nodes(named, request$nodes, request$ranks_per_node)
  } else {
    nodes <- request$nodes %||% length(unique(named))
    rep(seq_len(nodes), each = request$ranks_per_node %||% 1)
  }
  platform <- scenario_platform(model, request, max(node), max(table(node)))
  hosts <- scenario_hosts(platform, request)
  if (max(node) > length(hosts)) {
    refuse("the ranks need %d nodes, and the platform has %d", max(node), length(hosts))
  }
  keeps_names <- !is_sized && all(named %in% hosts)
  list(platform = platform, placement = if (keeps_names) named else hosts[node])
}
