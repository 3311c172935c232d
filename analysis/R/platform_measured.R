# The topology that a campaign found. The route between the zoo's two hosts has the nominal latency
# and bandwidth, which the curves refer to; jumbo's rates scale the other links from there.
#
#   host - [limiter] - link - [flow cap] - [backbone] - switch - [trunk] - switch - ... - host

# Beyond this gain from both directions at once, they do not hinder each other.
FULL_DUPLEX_GAIN <- 1.9

snap_to <- function(value, to) ifelse(exceeds(1 + abs(value / to - 1), 1, "slight"), value, to)

# Jumbo's rates include each elephant's latency, and the MPI_Isend call of an exchange. SimGrid adds
# both by itself, so the links' capacities come from the rates without them.
without_latency <- function(model) {
  sharing <- model$sharing
  curve <- model$curves$pingpong
  bytes <- sharing$elephant_bytes %||% return(model)
  lone <- sharing$flow_bytes_per_s
  # The intercept may be noise; it cannot exceed what the lone flow loses against the largest size.
  ways <- c(lone, if (!is.null(sharing$uneven_nodes)) sharing$back_flow_bytes_per_s)
  lost_s <- mean(bytes / ways) -
    bytes * curve_time(curve, model$range_bytes[2]) / model$range_bytes[2]
  idle_s <- clamp(curve$intercept_s[piece_at(curve, bytes)], 0, clamp(lost_s, 0, bytes / lone / 4))
  capacity <- function(total, flows = 1, more_idle_s = 0) {
    if (length(total)) total / pmax(1 - (idle_s + more_idle_s) * total / flows / bytes, 0.5)
  }
  gain <- function(ratio, ...) if (length(ratio)) capacity(ratio * lone, ...) / capacity(lone)
  sharing$flow_bytes_per_s <- capacity(lone)
  sharing$duplex_gain <- gain(sharing$duplex_gain, 2, curve_time(model$curves$isend, bytes))
  sharing$pairs_gain <- gain(sharing$pairs_gain, sharing[["pairs"]])
  sharing$backbone_bytes_per_s <- capacity(sharing$backbone_bytes_per_s, 2)
  if (length(sharing$nodes)) sharing$nodes$bytes_per_s <- capacity(sharing$nodes$bytes_per_s)
  if (length(sharing$uneven_nodes)) {
    rates <- c("bytes_per_s", "other_bytes_per_s")
    sharing$uneven_nodes[rates] <- lapply(sharing$uneven_nodes[rates], capacity)
  }
  if (length(sharing$trunk)) {
    farther_s <- idle_s * sharing$trunk$latency_s / nominal_link(model)$latency_s
    sharing$trunk$bytes_per_s <- capacity(sharing$trunk$bytes_per_s, 2, min(farther_s, idle_s))
  }
  replace(model, "sharing", list(sharing))
}

# The measured hosts, then made-up ones until there are `nodes`.
topology_host_names <- function(model, nodes = NULL) {
  measured <- unique(simgrid_host_names(model$hosts))
  count <- max(nodes, length(measured))
  spare <- sprintf("node-%d", length(measured) + seq_len(count))
  utils::head(unique(c(measured, spare)), count)
}

# Each host's switch. The switch test parts the hosts that it saw; the others are dealt in turn.
host_switches <- function(sharing, hosts) {
  if (is.null(sharing$trunk)) {
    return(rep("switch/1", length(hosts)))
  }
  side <- ifelse(hosts %in% simgrid_host_names(sharing$trunk$first_switch), 1, 2)
  is_unseen <- !hosts %in% simgrid_host_names(sharing$nodes$host)
  side[is_unseen] <- rep_len(1:2, sum(is_unseen))
  paste0("switch/", side)
}

# The part of its faster direction's rate that each host has in this `direction`.
direction_parts <- function(sharing, hosts, direction) {
  uneven <- sharing$uneven_nodes[sharing$uneven_nodes$direction == direction, ]
  row <- match(hosts, simgrid_host_names(as.character(uneven$host)))
  ifelse(is.na(row), 1, (uneven$bytes_per_s / uneven$other_bytes_per_s)[row])
}

# The rate of one flow out of and into each host, and on the trunk, relative to that of the zoo's
# ping-pong, whose bytes go each way in turn.
relative_rates <- function(sharing, hosts, is_crossed) {
  rates <- rep(1, length(hosts))
  if (!is.null(sharing$nodes)) {
    rates <- sharing$nodes$bytes_per_s[match(hosts, simgrid_host_names(sharing$nodes$host))]
    typical <- median(rates, na.rm = TRUE)
    rates <- snap_to(ifelse(is.na(rates), typical, rates), typical)
  }
  sent <- rates * direction_parts(sharing, hosts, "out")
  received <- rates * direction_parts(sharing, hosts, "in")
  ways <- pmin(sent[1:2], received[2:1], if (is_crossed) sharing$trunk$bytes_per_s else Inf)
  rates <- list(sent = sent, received = received, trunk = sharing$trunk$bytes_per_s)
  lapply(rates, `*`, mean(1 / ways))
}

# Where the ranks had too few cores, more pairs say nothing of the NIC.
nic_gain <- function(sharing) {
  if (isFALSE(sharing$is_crowded)) max(snap_to(sharing$pairs_gain %||% 1, 1), 1) else 1
}

# Full nodes try more pairs than jumbo does.
full_nic_gain <- function(model) {
  lone <- sustained_rate(model$curves$pingpong, model$range_bytes[2])
  # Their streams go one way, and the curve holds the mean of both.
  if (!is.null(model$sharing$uneven_nodes)) lone <- model$sharing$flow_bytes_per_s
  if (isTRUE(model$fullnode$is_from_tables)) lone <- nominal_link(model)$bandwidth_bytes_per_s
  gain <- if (length(model$sharing$nic_bytes_per_s)) model$sharing$nic_bytes_per_s / lone
  if (is_one_node(model)) 1 else max(snap_to(gain %||% nic_gain(model$sharing), 1), 1)
}

# What a node moves in both directions, relative to one; Inf if they are independent.
duplex_limit <- function(sharing, is_crossed) {
  gain <- sharing$duplex_gain %||% Inf
  is_trunks_doing <- is_crossed && !sharing$trunk$is_duplex
  # One pair that cannot fill the NIC one way has not found the NIC's limit both ways either.
  if (gain >= FULL_DUPLEX_GAIN || is_trunks_doing || nic_gain(sharing) > 1) Inf else max(gain, 1)
}

# `places` has each `host`, its `switch`, the rates `sent` and `received`, and whether it
# `is_measured`. A `duplex_limit` counts from the slower direction of the zoo's pair.
node_links <- function(places, latency_s, nic_gain, duplex_limit) {
  links <- function(role, rate, ...) {
    new_links(
      paste0(places$host, "/", role), role, places$host, places$switch, rate, ...,
      is_measured = places$is_measured
    )
  }
  fastest <- pmax(places$sent, places$received)
  limit <- max(duplex_limit * min(pmin(places$sent, places$received)[1:2] / fastest[1:2]), 1)
  is_half_duplex <- limit < 1.02 && all(places$sent == places$received)
  # More flows gain nothing in a direction that is held back.
  widened <- function(rate) ifelse(rate < fastest, rate, rate * nic_gain)
  rbind(
    links(
      "link", widened(places$sent), latency_s, if (is_half_duplex) "SHARED" else "SPLITDUPLEX",
      back_bytes_per_s = widened(places$received)
    ),
    if (is.finite(limit) && !is_half_duplex) links("limiter", fastest * limit, 0, "SHARED"),
    if (nic_gain > 1) links("flow-cap", fastest, 0, "FATPIPE")
  )
}

# The link that comes closest to the measured ping-pong inside a node, given tables that were
# made for the network.
fit_loopback <- function(local, config) {
  sizes <- log_grid(local$range_bytes[1], local$range_bytes[2], 10)
  wanted_s <- pmax(curve_time(local$pingpong, sizes), SHORTEST_TIME_S)
  as_link <- function(logs) list(latency_s = exp(logs[1]), bandwidth_bytes_per_s = exp(logs[2]))
  start <- log(c(wanted_s[1], max(sizes) / max(wanted_s)))
  # The time is linear in the latency and in the time of a byte, so the tables are read only here.
  time_on <- function(latency_s, rate) {
    smpi_times(config, list(latency_s = latency_s, bandwidth_bytes_per_s = rate), sizes)$pingpong
  }
  fixed_s <- time_on(0, Inf)
  terms <- cbind(time_on(1, Inf), time_on(0, 1)) - fixed_s
  as_link(stats::optim(start, function(logs) {
    sum(abs(log((fixed_s + terms %*% exp(logs * c(1, -1))) / wanted_s)))
  }, method = "L-BFGS-B", lower = start - 8, upper = start + 4)$par)
}

# Memory is shared only if it was seen to run short; else each message has the loopback to itself.
inside_links <- function(model, hosts, config, nominal) {
  link <- if (is.null(model$inside)) nominal else fit_loopback(model$inside, config)
  sharing <- if (is_one_node(model)) model$sharing
  gains <- c(sharing$duplex_gain, if (isFALSE(sharing$is_crowded)) sharing$pairs_gain)
  runs_short <- max(gains, 0) < FULL_DUPLEX_GAIN / 2 * max(2, sharing$pairs[length(gains) > 1])
  full_gain <- model$sharing$memory_bytes_per_s / link$bandwidth_bytes_per_s
  is_shared <- length(full_gain) || (length(gains) && runs_short)
  if (length(full_gain)) gains <- full_gain
  links <- function(role, gain, ...) {
    new_links(
      paste0(hosts, "/", role), role, hosts, hosts, link$bandwidth_bytes_per_s * gain, ...,
      is_measured = !is.null(model$inside) || is_one_node(model)
    )
  }
  rbind(
    links("loopback", 1, link$latency_s, "FATPIPE"),
    if (is_shared) links("memory", max(gains, 1), 0, "SHARED")
  )
}

network_links <- function(model, hosts, nominal) {
  sharing <- if (!is_one_node(model)) model$sharing
  switches <- host_switches(sharing, hosts)
  is_crossed <- switches[1] != switches[2]
  rates <- lapply(relative_rates(sharing, hosts, is_crossed), `*`, nominal$bandwidth_bytes_per_s)
  trunk_s <- sharing$trunk$latency_s %||% 0
  if (is_crossed) trunk_s <- min(trunk_s, 0.99 * nominal$latency_s)
  places <- data.frame(
    host = hosts, switch = switches, sent = rates$sent, received = rates$received,
    is_measured = hosts %in% simgrid_host_names(model$hosts) & !is_one_node(model)
  )
  node_s <- (nominal$latency_s - trunk_s * is_crossed) / 2
  rbind(
    node_links(places, node_s, full_nic_gain(model), duplex_limit(sharing, is_crossed)),
    if (!is.null(sharing$trunk)) {
      policy <- if (sharing$trunk$is_duplex) "SPLITDUPLEX" else "SHARED"
      new_links("trunk", "trunk", "switch/1", "switch/2", rates$trunk, trunk_s, policy)
    },
    if (!is.null(sharing$backbone_bytes_per_s)) {
      gain <- sharing$backbone_bytes_per_s / sharing$flow_bytes_per_s
      rate <- max(nominal$bandwidth_bytes_per_s * gain, rates$sent, rates$received)
      new_links("backbone", "backbone", hosts, switches, rate, 0, "SHARED", back_bytes_per_s = NA)
    }
  )
}

# One pair of ranks gets no slower with its link until that is the bottleneck.
changed_links <- function(links, model) {
  factors <- link_factors(model)
  gain <- ifelse(links$role == "flow-cap", max(factors[["bandwidth"]], 1), factors[["bandwidth"]])
  most <- ifelse(links$role == "link", model[["what_if"]]$bytes_per_s %||% Inf, Inf)
  links$bytes_per_s <- pmin(links$bytes_per_s * gain, most)
  links$back_bytes_per_s <- pmin(links$back_bytes_per_s * gain, most)
  links$latency_s <- links$latency_s * factors[["latency"]]
  links
}

# At least `nodes` hosts, each with at least `cores`.
measured_topology <- function(model, nodes = NULL, cores = NULL) {
  measured <- without_latency(as_measured(model))
  hosts <- topology_host_names(measured, nodes)
  nominal <- nominal_link(measured)
  new_topology(
    new_hosts(hosts, host_speed(model$node), max(model$node$cores, table(model$hosts), cores)),
    rbind(
      if (length(hosts) > 1) changed_links(network_links(measured, hosts, nominal), model),
      inside_links(measured, hosts, smpi_config(model, nominal_link(model)), nominal)
    )
  )
}

# The time of the smallest message between two nodes, and the rate of a typical node's link for all
# its ranks together.
network_figures <- function(model) {
  hosts <- topology_host_names(model, length(unique(model$hosts)) + 1)
  links <- network_links(without_latency(model), hosts, nominal_link(model))
  link <- links[links$from == hosts[length(hosts)] & links$role == "link", ]
  c(latency = smallest_message_s(model), bandwidth = link$bytes_per_s)
}
