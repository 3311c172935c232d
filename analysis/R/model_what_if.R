# A model with another network. The change is made here, before a topology or a table is derived.

# An RTS, a CTS and the data: the most latencies that one message pays.
MOST_CROSSINGS <- 3

# `gains` are the factors of the `latency` and the `bandwidth`. Of a piece's fixed time, what the
# crossings of the network do not explain belongs to the bytes.
faster_curve <- function(curve, gains, latency_s) {
  crossings_s <- clamp(curve$intercept_s, 0, MOST_CROSSINGS * latency_s)
  new_curve(
    curve$from_bytes,
    crossings_s * gains[["latency"]] + (curve$intercept_s - crossings_s) / gains[["bandwidth"]],
    curve$slope_s_per_byte / gains[["bandwidth"]]
  )
}

# A part of the model with lower costs. A field's unit tells whether it is one.
faster_costs <- function(costs, gains, latency_s) {
  for (name in names(costs)) {
    cost <- costs[[name]]
    if (is.data.frame(cost)) {
      if ("intercept_s" %in% names(cost)) costs[[name]] <- faster_curve(cost, gains, latency_s)
    } else if (is.list(cost)) {
      costs[[name]] <- faster_costs(cost, gains, latency_s)
    } else if (endsWith(name, "_s") && !endsWith(name, "_per_s")) {
      costs[[name]] <- cost * gains[["latency"]]
    }
  }
  costs
}

smallest_message_s <- function(model) curve_time(model$curves$pingpong, model$range_bytes[1])

# `changes` may have a "latency" and a "bandwidth", each a `factor` or a `value`. `figures` are
# those of the network that they change: see network_figures().
network_factors <- function(changes, figures) {
  factors <- vapply(names(figures), function(name) {
    change <- changes[[name]]
    if (is.null(change)) 1 else change$factor %||% (change$value / figures[[name]])
  }, 1)
  if (!isTRUE(all(factors >= 1e-6 & factors <= 1e6))) {
    refuse_usage("the latency and the bandwidth may change by a factor of a million at most")
  }
  factors
}

# A worse network has only worse links. A better one needs lower costs too, since on a fast network
# they are most of the time. The model's `what_if` holds:
#   measured       the model as it was, which still describes the inside of a node
#   nominal_link   the route on which the new curves hold
#   route_s        the new latency of the route that `figures` describe
#   bandwidth      the factor of the links' rates
#   bytes_per_s    the rate of every node's link, if it was given as a value
what_if <- function(model, changes, figures) {
  factors <- network_factors(changes, figures)
  gains <- c(latency = min(factors[["latency"]], 1), bandwidth = max(factors[["bandwidth"]], 1))
  nominal <- nominal_link(model)
  latency_s <- smallest_message_s(model)
  # The links hold only a part of a small message's time, and must take all that is added to it.
  route_s <- figures[["latency"]] - latency_s + nominal$latency_s
  changed <- model
  changed$what_if <- list(
    measured = model,
    nominal_link = list(
      latency_s = nominal$latency_s * gains[["latency"]],
      bandwidth_bytes_per_s = nominal$bandwidth_bytes_per_s * gains[["bandwidth"]]
    ),
    route_s = route_s * gains[["latency"]] +
      figures[["latency"]] * (factors[["latency"]] - gains[["latency"]]),
    bandwidth = factors[["bandwidth"]], bytes_per_s = changes$bandwidth$value
  )
  changed$curves <- faster_costs(model$curves, gains, latency_s)
  for (name in intersect(PATH_FEATURES, names(model))) {
    changed[[name]]$between <- faster_costs(model[[name]]$between, gains, latency_s)
  }
  if (length(model$sharing$nic_messages_per_s)) {
    changed$sharing$nic_messages_per_s <- model$sharing$nic_messages_per_s / gains[["latency"]]
  }
  changed
}

# What a what-if makes of the campaign's own links: the factors of their latencies and rates.
link_factors <- function(model) {
  change <- model[["what_if"]] %||% return(c(latency = 1, bandwidth = 1))
  measured_s <- nominal_link(change$measured)$latency_s
  c(latency = change$route_s / measured_s, bandwidth = change$bandwidth)
}
