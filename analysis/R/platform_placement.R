# A placement names the host of each rank.

MOST_RANKS_PER_NODE <- 1024

require_count <- function(value, name, highest) {
  if (!is.null(value) && !isTRUE(value >= 1 && value <= highest && value == floor(value))) {
    refuse("%s must be a whole number from 1 to %d", name, highest)
  }
}

# Ranks fill the first `nodes` hosts in order.
filled_placement <- function(topology, nodes = NULL, ranks_per_node = NULL) {
  hosts <- topology$hosts$name
  if (isTRUE(nodes > length(hosts))) {
    refuse("%.0f nodes were asked for, and the platform has %d", nodes, length(hosts))
  }
  rep(utils::head(hosts, nodes %||% Inf), each = ranks_per_node %||% 1)
}

# The lines of an export's hostfile: the measured ranks' hosts, unless a size or a machine was asked
# for.
exported_placement <- function(model, topology, nodes = NULL, ranks_per_node = NULL) {
  is_recorded <- isTRUE(model$machine$is_recorded)
  if (is.null(nodes) && is.null(ranks_per_node) && (is.null(model$machine) || is_recorded)) {
    return(simgrid_host_names(model$hosts))
  }
  if (is_recorded) nodes <- nodes %||% length(unique(model$hosts))
  filled_placement(topology, nodes, ranks_per_node)
}

# Of the measured ranks' hostfile, a program takes one line for each node.
usual_rank_count <- function(model, placement) {
  is_measured <- identical(placement, simgrid_host_names(model$hosts))
  if (is_measured) max(length(unique(placement)), 2) else length(placement)
}

require_known_hosts <- function(placement, known, hostfile) {
  unknown <- setdiff(placement, known)
  if (length(unknown)) {
    refuse(
      "%s names the unknown host '%s', which the platform lacks", hostfile, excerpt(unknown[1])
    )
  }
}

hostfile_placement <- function(topology, hostfile) {
  placement <- read_hostfile(hostfile)
  if (!length(placement)) refuse("%s names no host", hostfile)
  require_known_hosts(placement, topology$hosts$name, hostfile)
  placement
}

# The lines of the hostfile, or of one that lies beside the platform's file; else all of its hosts.
offered_hosts <- function(platform, path, hostfile) {
  known <- platform$topology$hosts$name
  if (!length(known)) refuse("%s has no host", path)
  beside <- file.path(dirname(path), "hostfile")
  if (is.null(hostfile) && isTRUE(file.size(beside) > 0) && all(read_hostfile(beside) %in% known)) {
    hostfile <- beside
  }
  if (is.null(hostfile)) known else hostfile_placement(platform$topology, hostfile)
}

# The platform's host for each measured rank. The measured names serve if the platform has them;
# else the offered hosts stand in for them in order.
replay_hosts <- function(model, platform, path, hostfile) {
  measured <- simgrid_host_names(model$hosts)
  if (is.null(hostfile) && all(measured %in% platform$topology$hosts$name)) {
    return(measured)
  }
  offered <- unique(offered_hosts(platform, path, hostfile))
  hosts <- offered[match(measured, unique(measured))]
  if (anyNA(hosts[1:2])) refuse("%s has one host, and the campaign was measured between two", path)
  hosts
}
