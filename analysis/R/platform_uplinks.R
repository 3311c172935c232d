# The rate and the latency of the links between switches, each with its basis:
#   measured   on this link              alike      as on a measured link of its sort
#   stated     by LinkSpeed              given      by --oversubscription
#   unblocked  all that lies below it    node       the latency of a node's link

# The leaf of each measured host; NA if the tree is another machine's.
measured_leaves <- function(model, tree) {
  hosts <- unique(model$hosts)
  stats::setNames(tree$hosts$leaf[match(hosts, tree$hosts$name)], hosts)
}

# The hosts that the campaign found on one side of a trunk or a hop.
first_side <- function(sharing) (sharing$trunk %||% sharing$hop)$first_switch

# The latency of a node's link and of an uplink. Those on the zoo's route add up to `route_s`.
split_latency <- function(model, tree, route_s) {
  sharing <- model$sharing
  leaves <- measured_leaves(model, tree)
  is_placed <- !anyNA(leaves)
  route_to <- function(host) uplinks_between(tree$uplinks, leaves[[1]], leaves[[host]])
  routes <- if (is_placed) lapply(sharing$mice$host, route_to)
  is_crossed <- sum(model$hosts[1:2] %in% first_side(sharing)) == 1
  hops <- if (is_placed) length(route_to(model$hosts[2])) else 2 * is_crossed
  found_s <- (sharing$trunk %||% sharing$hop)$latency_s
  uplink <- if (length(unique(lengths(routes))) > 1) {
    slope <- stats::cov(lengths(routes), sharing$mice$one_way_s) / stats::var(lengths(routes))
    list(uplink_s = max(slope, 0), basis = "alike", measured = unlist(routes))
  } else if (!is_placed && isTRUE(found_s > 0)) {
    list(uplink_s = found_s / 2, basis = "alike")
  } else {
    list(uplink_s = route_s / (2 + hops), basis = "node")
  }
  if (hops > 0) uplink$uplink_s <- min(uplink$uplink_s, 0.99 * route_s / hops)
  c(uplink, node_s = (route_s - hops * uplink$uplink_s) / 2)
}

# Whether the tree has the two sides of the measured trunk under one leaf.
denies_trunk <- function(model, tree) {
  leaves <- measured_leaves(model, tree)[model$sharing$nodes$host]
  is_first <- names(leaves) %in% model$sharing$trunk$first_switch
  !anyNA(leaves) && any(leaves[is_first] %in% leaves[!is_first])
}

# The LinkSpeed that stands for the rate of a measured node's link.
reference_speed <- function(model, tree) {
  speeds <- tree$hosts$speed[order(!tree$hosts$name %in% model$hosts)]
  speeds[!is.na(speeds)][1]
}

# What is known of each uplink's rate before anything is assumed; else NA.
known_uplink_rates <- function(model, tree, node_rate, trunk) {
  uplinks <- tree$uplinks
  rate <- node_rate * uplinks$speed / reference_speed(model, tree)
  basis <- ifelse(is.na(rate), "unblocked", "stated")
  if (NROW(trunk) && !denies_trunk(model, tree)) {
    is_measured <- uplinks$from %in% measured_leaves(model, tree)[model$sharing$nodes$host]
    # On another machine, what its file states counts more than our trunk.
    is_alike <- uplinks$level == 0 & (any(is_measured) | is.na(rate))
    relative <- uplinks$speed / uplinks$speed[is_measured][1]
    rate[is_alike] <- (trunk$bytes_per_s * replace(relative, is.na(relative), 1))[is_alike]
    basis[is_alike] <- ifelse(is_measured, "measured", "alike")[is_alike]
  }
  data.frame(rate, basis)
}

# `below` is the total rate of each leaf's nodes, by name.
uplink_rates <- function(model, tree, below, node_rate, trunk) {
  uplinks <- tree$uplinks
  rates <- known_uplink_rates(model, tree, node_rate, trunk)
  leaves <- measured_leaves(model, tree)[model$hosts[1:2]]
  # The zoo's own flow got through.
  crossed <- if (!anyNA(leaves)) uplinks_between(uplinks, leaves[[1]], leaves[[2]])
  flow_bytes_per_s <- nominal_link(as_measured(model))$bandwidth_bytes_per_s *
    link_factors(model)[["bandwidth"]]
  rates$rate[crossed] <- pmax(rates$rate[crossed], flow_bytes_per_s)
  ratio <- model$machine$oversubscription
  if (!is.null(ratio)) {
    is_lowest <- uplinks$level == 0
    rates$rate[is_lowest] <- below[uplinks$from[is_lowest]] / ratio
    rates$basis[is_lowest] <- "given"
  }
  for (rows in split(seq_len(nrow(uplinks)), uplinks$level)) {
    open <- rows[is.na(rates$rate[rows])]
    rates$rate[open] <- below[uplinks$from[open]]
    sums <- tapply(rates$rate, uplinks$to, sum)
    below[names(sums)] <- sums
  }
  rates
}

# `vertex` gives a switch's name in the topology.
tree_uplinks <- function(tree, rates, latency, trunk, vertex) {
  uplinks <- tree$uplinks
  if (!nrow(uplinks)) {
    return(NULL)
  }
  from <- vertex(uplinks$from)
  is_trunk <- rates$basis %in% c("measured", "alike")
  links <- new_links(
    make.unique(paste0(from, "/uplink"), "-"), "uplink", from, vertex(uplinks$to), rates$rate,
    latency$uplink_s, ifelse(is_trunk, trunk$policy[1], "SPLITDUPLEX"),
    is_measured = rates$basis == "measured"
  )
  links$rate_basis <- rates$basis
  links$latency_basis <- replace(rep(latency$basis, nrow(links)), latency$measured, "measured")
  links
}
