# The links of a platform. The route between the zoo's two hosts has the nominal latency and
# bandwidth, which the factor tables refer to; jumbo's rates scale the other links from there.
#
#   host - [limiter] - link - [flow cap] - [backbone] - switch - [trunk] - switch - ... - host

# Beyond this gain from both directions at once, they do not hinder each other.
FULL_DUPLEX_GAIN <- 1.9

new_links <- function(id, bytes_per_s, latency_s, policy) {
  data.frame(id, bytes_per_s, latency_s, policy)
}

snap_to <- function(value, to) ifelse(abs(value / to - 1) < JUMBO_TOLERANCE, to, value)

# Jumbo's rates include each elephant's latency, and the MPI_Isend call of an exchange. SimGrid adds
# both by itself, so the links' capacities come from the rates without them.
without_latency <- function(model) {
  sharing <- model$sharing %||% return(model)
  curve <- model$curves$pingpong
  bytes <- sharing$elephant_bytes
  lone <- sharing$flow_bytes_per_s
  # The intercept may be noise; it cannot exceed what the lone flow loses against the largest size.
  lost_s <- bytes / lone - bytes * curve_time(curve, model$range_bytes[2]) / model$range_bytes[2]
  idle_s <- clamp(curve$intercept_s[piece_at(curve, bytes)], 0, clamp(lost_s, 0, bytes / lone / 4))
  capacity <- function(total, flows = 1, call_s = 0) {
    if (length(total)) total / pmax(1 - (idle_s + call_s) * total / flows / bytes, 0.5)
  }
  gain <- function(ratio, ...) if (length(ratio)) capacity(ratio * lone, ...) / capacity(lone)
  sharing$flow_bytes_per_s <- capacity(lone)
  sharing$duplex_gain <- gain(sharing$duplex_gain, 2, curve_time(model$curves$isend, bytes))
  sharing$pairs_gain <- gain(sharing$pairs_gain, sharing[["pairs"]])
  sharing$backbone_bytes_per_s <- capacity(sharing$backbone_bytes_per_s, 2)
  if (length(sharing$nodes)) sharing$nodes$bytes_per_s <- capacity(sharing$nodes$bytes_per_s)
  if (length(sharing$trunk)) sharing$trunk$bytes_per_s <- capacity(sharing$trunk$bytes_per_s, 2)
  replace(model, "sharing", list(sharing))
}

# 1 or 2 for each host. Hosts that were not measured alternate.
host_switches <- function(model, hosts) {
  measured <- utils::head(unique(model$hosts), 4)
  first <- model$sharing$trunk$first_switch %||% return(rep(1, length(hosts)))
  c(2 - measured %in% first, rep_len(1:2, length(hosts) - length(measured)))
}

# The rate of one flow at each host and on the trunk, relative to the zoo's.
relative_rates <- function(model, switches) {
  sharing <- model$sharing
  if (is.null(sharing$nodes)) {
    return(list(hosts = rep(1, length(switches))))
  }
  rates <- sharing$nodes$bytes_per_s[match(unique(model$hosts), sharing$nodes$host)]
  typical <- median(rates, na.rm = TRUE)
  rates <- c(ifelse(is.na(rates), typical, rates), rep(typical, length(switches) - length(rates)))
  rates <- snap_to(rates, typical)
  trunk <- sharing$trunk$bytes_per_s
  narrowest <- min(rates[1:2], if (switches[1] != switches[2]) trunk)
  list(hosts = rates / narrowest, trunk = trunk / narrowest)
}

# Where the ranks had too few cores, more pairs say nothing of the card.
card_gain <- function(sharing) {
  if (isFALSE(sharing$is_crowded)) max(snap_to(sharing$pairs_gain %||% 1, 1), 1) else 1
}

# What a node moves in both directions, relative to one; Inf if they are independent.
duplex_limit <- function(model, switches) {
  sharing <- model$sharing
  gain <- sharing$duplex_gain %||% Inf
  is_trunks_doing <- switches[1] != switches[2] && !sharing$trunk$is_duplex
  # One pair that cannot fill the card one way has not found the card's limit both ways either.
  if (gain >= FULL_DUPLEX_GAIN || is_trunks_doing || card_gain(sharing) > 1) Inf else max(gain, 1)
}

node_links <- function(model, hosts, rate, latency_s, switches) {
  gain <- card_gain(model$sharing)
  limit <- duplex_limit(model, switches)
  policy <- if (limit < 1.02) "SHARED" else "SPLITDUPLEX"
  has_limiter <- is.finite(limit) && policy != "SHARED"
  kinds <- c("link", if (has_limiter) "limiter", if (gain > 1) "flow-cap")
  links <- list(
    link = new_links(paste0(hosts, "/link"), rate * gain, latency_s, policy),
    limiter = new_links(paste0(hosts, "/limiter"), rate * limit, 0, "SHARED"),
    "flow-cap" = new_links(paste0(hosts, "/flow-cap"), rate, 0, "FATPIPE")
  )
  bind_rows(links[kinds])
}

# The link that comes closest to the measured ping-pong inside a node, given tables that were
# made for the network.
fit_loopback <- function(local, config, nominal) {
  sizes <- log_grid(local$range_bytes[1], local$range_bytes[2], 10)
  wanted_s <- pmax(curve_time(local$pingpong, sizes), SHORTEST_TIME_S)
  as_link <- function(logs) list(latency_s = exp(logs[1]), bandwidth_bytes_per_s = exp(logs[2]))
  start <- log(c(wanted_s[1], max(sizes) / max(wanted_s)))
  as_link(stats::optim(start, function(logs) {
    sum(abs(log(smpi_times(config, as_link(logs), sizes)$pingpong / wanted_s)))
  }, method = "L-BFGS-B", lower = start - 8, upper = start + 4)$par)
}

# Memory is shared only if jumbo saw it run short; else each message has the loopback to itself.
loopback_links <- function(model, hosts, config, nominal) {
  link <- if (is.null(model$local)) nominal else fit_loopback(model$local, config, nominal)
  rate <- link$bandwidth_bytes_per_s
  sharing <- if (is_one_node(model)) model$sharing
  gains <- c(sharing$duplex_gain, if (isFALSE(sharing$is_crowded)) sharing$pairs_gain)
  runs_short <- max(gains, 0) < FULL_DUPLEX_GAIN / 2 * max(2, sharing$pairs[length(gains) > 1])
  rbind(
    new_links(paste0(hosts, "/loopback"), rate, link$latency_s, "FATPIPE"),
    if (length(gains) && runs_short) {
      new_links(paste0(hosts, "/memory"), rate * max(gains, 1), 0, "SHARED")
    }
  )
}

# Data frames of links: `nodes` and `loopbacks` hold each kind for every host in turn.
platform_links <- function(model, hosts, config, nominal) {
  model <- without_latency(model)
  network <- model
  if (is_one_node(model)) network$sharing <- NULL
  sharing <- network$sharing
  switches <- host_switches(network, hosts)
  rates <- relative_rates(network, switches)
  rate <- nominal$bandwidth_bytes_per_s
  # SimGrid multiplies a route's whole latency by the factor, which is 1 less the overheads' part.
  factor <- max(smpi_factor(config[["smpi/lat-factor"]], 1), 0.25)
  trunk_s <- (sharing$trunk$latency_s %||% 0) / factor
  is_crossed <- isTRUE(switches[1] != switches[2])
  if (is_crossed) trunk_s <- min(trunk_s, 0.99 * nominal$latency_s)
  node_s <- (nominal$latency_s - trunk_s * is_crossed) / 2
  list(
    switches = switches,
    nodes = if (length(hosts) > 1) node_links(network, hosts, rate * rates$hosts, node_s, switches),
    loopbacks = loopback_links(model, hosts, config, nominal),
    trunk = if (!is.null(sharing$trunk)) {
      policy <- if (sharing$trunk$is_duplex) "SPLITDUPLEX" else "SHARED"
      new_links("trunk", rate * rates$trunk, trunk_s, policy)
    },
    backbone = if (!is.null(sharing$backbone_bytes_per_s)) {
      gain <- max(sharing$backbone_bytes_per_s / sharing$flow_bytes_per_s, rates$hosts)
      new_links("backbone", rate * gain, 0, "SHARED")
    }
  )
}
