# From a request (sim_request.R) to a model, a platform and a placement.

# So many polls in a row, while nothing else happens on any rank, are taken for a deadlock.
ENDLESS_POLLS <- 5e6

# For each traced rank, the number of its node. Ranks that shared a node share one again.
traced_nodes <- function(traced, nodes = NULL, ranks_per_node = NULL) {
  ranks <- length(traced)
  if (is.null(nodes) && is.null(ranks_per_node)) {
    return(match(traced, unique(traced)))
  }
  if (isTRUE(nodes * ranks_per_node < ranks)) {
    refuse("%.0f x %.0f places are too few for %d ranks", nodes, ranks_per_node, ranks)
  }
  node <- if (is.null(ranks_per_node)) {
    ((seq_len(ranks) - 1) * min(nodes, ranks)) %/% ranks + 1
  } else {
    ceiling(seq_len(ranks) / ranks_per_node)
  }
  if (isTRUE(max(node) < nodes) || isTRUE(ranks_per_node > ranks)) {
    refuse_usage(
      "the logged run has %d ranks, and cannot fill %s: spy on a run of that size", ranks,
      paste(collapse = " ", c(
        sprintf("--nodes %.0f", nodes), sprintf("--ranks-per-node %.0f", ranks_per_node)
      ))
    )
  }
  node
}

# For each rank, the number of its `node`; and its host's `name`, where the request has one.
requested_layout <- function(request) {
  if (!is.null(request$hostfile)) {
    listed <- read_hostfile(request$hostfile)
    if (!length(listed)) refuse("%s names no host", request$hostfile)
    ranks <- length(request$traced %||% listed)
    if (length(listed) < ranks) {
      refuse("%s has %d places for %d ranks", request$hostfile, length(listed), ranks)
    }
    return(list(node = traced_nodes(listed[seq_len(ranks)]), name = listed[seq_len(ranks)]))
  }
  named <- request$traced %||% request$usual
  if (!length(c(request$nodes, request$ranks_per_node))) {
    list(node = traced_nodes(named), name = named)
  } else if (!is.null(request$traced)) {
    list(node = traced_nodes(named, request$nodes, request$ranks_per_node))
  } else {
    nodes <- request$nodes %||% length(unique(named))
    list(node = rep(seq_len(nodes), each = request$ranks_per_node %||% 1))
  }
}

lacks_network <- function(model, request) {
  is_one_node(model) && is.null(request$file) && length(request$changes) < 2 &&
    max(requested_layout(request)$node) > 1
}

require_network <- function(model, request) {
  if (lacks_network(model, request)) {
    refuse(paste(
      "this campaign measured one machine, so it has no network for %d nodes. Give one with both",
      "--latency and --bandwidth, or with --platform; or calibrate on two nodes"
    ), max(requested_layout(request)$node))
  }
}

# Someone's hosts and links: the file's `path`, its `topology`, the `hosts` that ranks fill in
# order, and the latency of the route between the first two, if SimGrid finds one.
platform_file <- function(path) {
  platform <- file_platform(path)
  hosts <- unique(offered_hosts(platform, path, NULL))
  settings <- data.frame(name = "network/crosstraffic", value = "0")
  route <- if (length(hosts) > 1) probe_route(platform$topology, hosts[1:2], settings)
  list(path = path, topology = platform$topology, hosts = hosts, route_s = route$latency_s %||% NA)
}

# As network_figures(), of the network that the request starts from.
starting_figures <- function(model, file) {
  if (is.null(file)) {
    return(network_figures(model))
  }
  c(
    latency = smallest_message_s(model) - nominal_link(model)$latency_s + file$route_s,
    bandwidth = node_link_rate(file$topology$zones)
  )
}

requested_figures <- function(model, request) {
  figures <- starting_figures(model, request$file)
  figures * network_factors(request$changes, figures)
}

changed_model <- function(model, request) {
  change <- function(model) {
    figures <- starting_figures(model, request$file)
    if (anyNA(figures)) {
      refuse(
        "%s has no links between two hosts for --%s to change: `smpi-zoo check` tells its faults",
        request$file$path, names(request$changes)[1]
      )
    }
    what_if(model, request$changes, figures)
  }
  changed <- change(model)
  if (length(model$machine$kinds)) changed$machine$kinds <- lapply(model$machine$kinds, change)
  # A network that costs nothing has free intra-node messages too.
  if (isTRUE(request$is_inside_too)) {
    changed$what_if$measured[c("inside", "curves", PATH_FEATURES)] <-
      c(list(NULL), unclass(changed)[c("curves", PATH_FEATURES)])
    changed$sharing$memory <- NULL
  }
  changed
}

file_topology <- function(file, model) {
  change <- model[["what_if"]] %||% return(file$topology)
  has_latency <- file$route_s > 0
  factors <- c(
    latency = if (has_latency) change$route_s / file$route_s else 1,
    bandwidth = change$bandwidth, caps = max(change$bandwidth, 1)
  )
  if (!has_latency && change$route_s > SHORTEST_TIME_S) {
    refuse("the links of %s have no latency for --latency to scale: give them one", file$path)
  }
  zones <- edit_zones(file$topology$zones, \(xml) scale_links(xml, factors, change$bytes_per_s))
  replace(file$topology, "zones", zones)
}

scenario_platform <- function(model, request, nodes, cores) {
  is_plain <- any(c("all", "calibration") %in% request$without)
  topology <- if (is.null(request$file)) {
    model_topology(model, nodes, cores, has_runtime = !is_plain)
  } else {
    file_topology(request$file, model)
  }
  platform <- model_platform(model, topology, request$simulator)
  if ("calibration" %in% request$without) platform$config <- platform$config["smpi/host-speed"]
  mechanisms <- if (!is_plain) model_mechanisms(model)
  if (!is.null(request$seed)) mechanisms$noise <- noise_mechanism(model, request$seed)
  if (length(mechanisms$computing)) mechanisms$computing$computing_scale <- request$computing_scale
  if (length(mechanisms[["memory"]]) && !is.null(request$streaming_bytes_per_s)) {
    mechanisms$memory$memory.simulator_bytes_per_s <- request$streaming_bytes_per_s
  }
  if (!is_plain) mechanisms$smoothing <- smoothing_mechanism(model, request$simulator)
  # The runtime stays, to keep the account.
  account <- list(account = 1)
  if (!"watchdog" %in% request$without) {
    account <- c(account, watchdog.polls = ENDLESS_POLLS, watchdog.memory = 1)
  }
  if (!is.null(request$timeline_bytes)) {
    account <- c(account, explanation_parameters(model, request))
    platform$timeline_bytes <- request$timeline_bytes
  }
  platform$mechanisms <- c(
    mechanisms[!names(mechanisms) %in% request$without], list(account = account)
  )
  platform
}

# The size of topology that has these hosts: spare ones carry their number.
nodes_for <- function(layout) {
  numbers <- as.numeric(sub("node-", "", grep("^node-[0-9]{1,5}$", layout$name, value = TRUE)))
  min(max(layout$node, numbers), MOST_NODES)
}

# How a file's hosts differ from the measured ones, for the ranks that are placed on them.
file_claims <- function(model, file, placement, is_timed) {
  if (!is_timed) {
    return(finding("file_links", "note", path = file$path))
  }
  hosts <- zone_hosts(file$topology$zones, unique(placement))
  ranks <- as.vector(table(placement)[hosts$name])
  fullest <- which.max(ranks / hosts$cores)
  speeds <- range(hosts$flops_per_s) / host_speed(model$node)
  c(
    finding("file_hosts", "note", path = file$path, speeds = speeds),
    if (ranks[fullest] > hosts$cores[fullest]) {
      finding(
        "file_cores", "note",
        path = file$path, host = hosts$name[fullest], ranks = ranks[fullest],
        cores = hosts$cores[fullest]
      )
    }
  )
}

# The `platform`, the `placement`, the network's `figures`, and the `extrapolations` of all that.
scenario <- function(model, request) {
  require_network(model, request)
  layout <- requested_layout(request)
  per_node <- max(table(layout$node))
  cores <- rank_cores(model, request, per_node)
  platform <- scenario_platform(
    if (length(request$changes)) changed_model(model, request) else model,
    request, nodes_for(layout), per_node * cores
  )
  platform$mechanisms$threads <- threads_mechanism(request, cores)
  if (length(platform$mechanisms$computing)) platform$threads <- openmp_threads(request, cores)
  known <- platform$topology$hosts$name
  if (!is.null(request$hostfile)) require_known_hosts(layout$name, known, request$hostfile)
  hosts <- request$file$hosts %||% known
  keeps_names <- length(layout$name) && all(layout$name %in% known)
  if (!keeps_names && max(layout$node) > length(hosts)) {
    refuse("the ranks need %d nodes, and the platform has %d", max(layout$node), length(hosts))
  }
  placement <- if (keeps_names) layout$name else hosts[layout$node]
  network <- if (length(request$file)) "file" else if (length(request$changes)) "figures"
  list(
    platform = platform, placement = placement,
    figures = requested_figures(model, request),
    extrapolations = c(
      if (length(request$file)) {
        file_claims(model, request$file, placement, !isTRUE(request$is_traced))
      },
      threads_findings(request, cores, per_node),
      extrapolations(model, placement, network %||% "campaign"),
      if (isTRUE(request$is_timed)) memory_claims(model, placement)
    )
  )
}
