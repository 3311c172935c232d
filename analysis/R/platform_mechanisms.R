# The model as the runtime takes it. Each mechanism gives its tables by name, or nothing where its
# experiment did not run or found no such effect. runtime/ has a file for each.

mechanisms <- function() {
  list(
    curves = curves_mechanism, inside = inside_mechanism, computing = computing_mechanism,
    latency = latency_mechanism, handshake = handshake_mechanism, processor = processor_mechanism,
    queues = queues_mechanism, bursts = bursts_mechanism, freshness = freshness_mechanism,
    sharing = sharing_mechanism, collectives = collectives_mechanism, kinds = kinds_mechanism
  )
}

model_mechanisms <- function(model) {
  Filter(length, lapply(mechanisms(), function(tables_of) Filter(length, tables_of(model))))
}

scaled_curve <- function(curve, fixed, per_byte = fixed) {
  new_curve(curve$from_bytes, fixed * curve$intercept_s, per_byte * curve$slope_s_per_byte)
}

# `below` up to a size, and `above` from there.
joined_curve <- function(below, above, from_bytes) {
  if (!is.finite(from_bytes)) {
    return(below)
  }
  above <- above[piece_at(above, from_bytes):nrow(above), ]
  above$from_bytes[1] <- from_bytes
  bind_rows(list(below[below$from_bytes < from_bytes, ], above))
}

assumed_inside <- function(model) {
  pingpong <- model$local$pingpong
  from_bytes <- model$thresholds$synchronous_from_bytes
  part <- scaled_curve(pingpong, ASSUMED_OVERHEAD_PART)
  waits <- joined_curve(part, pingpong, from_bytes)
  isend <- joined_curve(part, new_curve(0, curve_time(part, 0), 0), from_bytes)
  list(
    curves = list(pingpong = pingpong, send = waits, isend = isend, recv = waits),
    thresholds = list(detached_from_bytes = from_bytes, synchronous_from_bytes = from_bytes)
  )
}

# What is known of messages `between` nodes and `inside` one: their `curves` and `thresholds`, and
# what the costs experiment and jumbo found of them.
model_paths <- function(model) {
  pair <- c(model[c("curves", "thresholds")], list(costs = model$costs$pair, jumbo = model$sharing))
  inside <- model$costs$inside
  Filter(length, list(between = pair, inside = if (is_one_node(model)) {
    pair
  } else if (!is.null(inside$curves)) {
    from_bytes <- inside$synchronous_from_bytes
    thresholds <- list(detached_from_bytes = from_bytes, synchronous_from_bytes = from_bytes)
    list(curves = inside$curves, thresholds = thresholds, costs = inside)
  } else if (!is.null(model$local)) {
    assumed_inside(model)
  }))
}

# `tables_of(path)` for both paths.
path_tables <- function(model, tables_of, names = c("between", "inside")) {
  paths <- model_paths(model)
  paths <- paths[intersect(names, names(paths))]
  do.call(c, unname(Map(function(name, path) prefixed(name, tables_of(path)), names(paths), paths)))
}

curve_tables <- function(path) {
  c(path$curves, path$thresholds[c("detached_from_bytes", "synchronous_from_bytes")])
}

curves_mechanism <- function(model) {
  c(
    path_tables(model, curve_tables, "between"),
    list(between.bytes_per_s = nominal_link(model)$bandwidth_bytes_per_s)
  )
}

inside_mechanism <- function(model) path_tables(model, curve_tables, "inside")

# Each kind's curves, and the route on which they hold; the main kind's route comes first.
kinds_mechanism <- function(model) {
  kinds <- unname(model$machine$kinds)
  if (!length(kinds)) {
    return(NULL)
  }
  routes <- lapply(c(list(model), kinds), nominal_link)
  curves <- Map(function(kind, number) {
    prefixed(paste0("kind", number), path_tables(kind, function(path) path$curves))
  }, kinds, seq_along(kinds))
  c(list(kinds.routes = bind_rows(routes)), do.call(c, curves))
}

computing_mechanism <- function(model) list(computing = 1)

latency_mechanism <- function(model) list(latency.measured_s = nominal_link(model)$latency_s)

# Jumbo's test has both ranks compute, so it cannot tell that the sender is needed too.
handshake_mechanism <- function(model) {
  path_tables(model, function(path) {
    needs <- path$costs$progress %||% if (length(path$jumbo$progress)) {
      list(needs_receiver = path$jumbo$progress < 0.5, needs_sender = FALSE)
    }
    if (any(unlist(needs))) prefixed("handshake", lapply(needs, as.numeric))
  })
}

processor_mechanism <- function(model) {
  path_tables(model, function(path) {
    sizes <- log_grid(1, min(path$thresholds$detached_from_bytes - 1, model$range_bytes[2]), 5)
    times <- curve_times(path$curves, sizes)
    overlaps <- any(pmax(times$send, times$isend) + times$recv > times$pingpong)
    measured <- c("exchange", "next_send", "next_recv", "busy_share", "sender_share")
    burst <- path$costs$burst_bytes
    prefixed("processor", c(path$costs[intersect(measured, names(path$costs))], list(
      overlaps = if (overlaps) 1, exchange_to_bytes = if (isTRUE(burst > 0)) burst / 10
    )))
  })
}

# Where the wire sets the pace, it hides the caches.
freshness_mechanism <- function(model) {
  path_tables(model, function(path) {
    is_seen <- !is.null(path$costs$fresh) && isTRUE(path$costs$busy_share == 1)
    if (is_seen) prefixed("freshness", path$costs[c("clean", "fresh")])
  })
}

queues_mechanism <- function(model) {
  sharing <- if (!is_one_node(model)) model$sharing
  is_staggered <- isTRUE(sharing$staggered_gain < SHARING_RATIO * sharing$duplex_gain)
  is_queued <- isTRUE(sharing$mouse_slowdown > QUEUED_SLOWDOWN)
  list(
    between.queues.hold_handshakes = if (is_staggered) 1,
    queues.slip_chance = if (is_staggered) sharing$slip_chance,
    queues.depth_bytes = if (is_queued) sharing$mouse_queue_s * sharing$flow_bytes_per_s
  )
}

# A mouse that an elephant slows less has only lost its share of the link.
QUEUED_SLOWDOWN <- 1.5

bursts_mechanism <- function(model) list(bursts.bytes = burst_bytes(model))

# Not among mechanisms(), since it is on only if asked for.
noise_mechanism <- function(model, seed) {
  bands <- function(noise) lapply(noise, noise_table)
  inside <- if (is_one_node(model)) model$noise else list(pingpong = model$local$noise)
  c(
    list(noise.seed = seed, noise.probabilities = NOISE_PROBABILITIES),
    prefixed("between.noise", bands(model$noise)), prefixed("inside.noise", bands(inside))
  )
}
