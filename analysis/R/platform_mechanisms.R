# The model as the runtime takes it. Each mechanism gives its tables by name, or nothing where its
# experiment did not run or found no such effect. common/parameters.def declares them all.

mechanisms <- function() {
  c(list(
    curves = curves_mechanism, inside = inside_mechanism, computing = computing_mechanism,
    latency = latency_mechanism, handshake = handshake_mechanism, processor = processor_mechanism,
    queues = queues_mechanism, bursts = bursts_mechanism, freshness = freshness_mechanism,
    sharing = sharing_mechanism, collectives = collectives_mechanism, kinds = kinds_mechanism,
    stalls = stalls_mechanism, shortcut = shortcut_mechanism, memory = memory_mechanism,
    sockets = sockets_mechanism, variation = variation_mechanism, smoothing = smoothing_mechanism
  ), transfers_mechanisms())
}

model_mechanisms <- function(model) {
  Filter(length, lapply(mechanisms(), function(tables_of) Filter(length, tables_of(model))))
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
    prefixed(paste0("kinds.", number), path_tables(kind, function(path) path$curves))
  }, kinds, seq_along(kinds))
  c(list(kinds = bind_rows(routes)), do.call(c, curves))
}

computing_mechanism <- function(model) list(computing = 1)

# Until this machine is timed, it is brought to its best speed.
smoothing_mechanism <- function(model, simulator = NULL) {
  speed <- if (!is.null(simulator)) simulator_speed(model$node, simulator, model$variation)
  list(smoothing.flops_per_s = speed %||% 0)
}

latency_mechanism <- function(model) list(latency.measured_s = nominal_link(model)$latency_s)

handshake_mechanism <- function(model) {
  path_tables(model, function(path) {
    if (any(unlist(path$handshake))) prefixed("handshake", lapply(path$handshake, as.numeric))
  })
}

processor_mechanism <- function(model) {
  path_tables(model, function(path) {
    sizes <- log_grid(1, min(path$thresholds$detached_from_bytes - 1, model$range_bytes[2]), 5)
    times <- curve_times(path$curves, sizes)
    overlaps <- any(pmax(times$send, times$isend) + times$recv > times$pingpong)
    burst <- path$bursts$bytes
    prefixed("processor", c(path$processor, list(
      overlaps = if (overlaps) 1, exchange_to_bytes = if (isTRUE(burst > 0)) burst / 10
    )))
  })
}

# Where the wire sets the pace, it hides the caches.
freshness_mechanism <- function(model) {
  path_tables(model, function(path) {
    is_seen <- !is.null(path$freshness$fresh) && isTRUE(path$processor$busy_share == 1)
    if (is_seen) prefixed("freshness", path$freshness)
  })
}

queues_mechanism <- function(model) {
  queues <- if (!is_one_node(model)) model$queues
  is_staggered <- isTRUE(queues$staggered_gain < SHARING_RATIO * model$sharing$duplex_gain)
  is_queued <- isTRUE(queues$mouse_slowdown > QUEUED_SLOWDOWN)
  list(
    between.queues.hold_handshakes = if (is_staggered) 1,
    queues.slip_chance = if (is_staggered) queues$slip_chance,
    queues.depth_bytes = if (is_queued) queues$mouse_queue_s * model$sharing$flow_bytes_per_s
  )
}

# A mouse that an elephant slows less has only lost its share of the link.
QUEUED_SLOWDOWN <- 1.5

# The stalls were counted on the zoo's path, for messages up to a size; a larger
# one stalls as long as that.
stalls_mechanism <- function(model) {
  if (length(model$stalls)) {
    path_tables(model, function(path) {
      delay <- scaled_curve(path$curves$pingpong, stall_slowdown(model$stalls) - 1)
      largest <- new_curve(0, curve_time(delay, STALLS_BELOW_BYTES), 0)
      list(stalls.delay = joined_curve(delay, largest, STALLS_BELOW_BYTES))
    }, c("between", if (is_one_node(model)) "inside"))
  }
}

bursts_mechanism <- function(model) list(bursts.bytes = burst_bytes(model))

# No effect of the machine, but of the simulator: see common/network/flows.h. Where handshakes
# wait behind data, microseconds decide whether exchanges stay in step, so nothing may be late.
shortcut_mechanism <- function(model) {
  if (is.null(queues_mechanism(model)$between.queues.hold_handshakes)) {
    list(shortcut.tolerance = 0.01)
  }
}

noise_quantile_rows <- function(noise) {
  data.frame(
    from_bytes = rep(noise$bands$from_bytes, each = length(NOISE_PROBABILITIES)),
    probability = NOISE_PROBABILITIES, ratio = c(t(noise_quantiles(noise, NOISE_PROBABILITIES)))
  )
}

# Not among mechanisms(), since it is on only if asked for.
noise_mechanism <- function(model, seed) {
  inside <- if (is_one_node(model)) model$noise else list(pingpong = model$inside$noise)
  bands <- function(noise) lapply(Filter(length, noise), noise_quantile_rows)
  c(
    list(noise.seed = seed),
    prefixed("between.noise", bands(model$noise)), prefixed("inside.noise", bands(inside))
  )
}
