# What an algorithm's rounds take, without SimGrid: each rank has a clock, and the messages of a
# round share their nodes' cards and memory. `network` is as from estimated_network().

estimated_network <- function(model) {
  shared <- c(model$sharing, model$collectives)
  paths <- lapply(model_paths(model), function(path) {
    list(
      one_way = path$curves$pingpong, busy = path$curves$isend, receiving = path$curves$recv,
      waits_from_bytes = path$thresholds$synchronous_from_bytes %||% Inf
    )
  })
  flow_bytes_per_s <- nominal_link(model)$bandwidth_bytes_per_s
  list(
    far = paths$between, near = paths$inside %||% paths$between,
    flow_bytes_per_s = flow_bytes_per_s,
    card_bytes_per_s = max(shared$nic_bytes_per_s, flow_bytes_per_s),
    card_messages_per_s = shared$nic_messages_per_s %||% Inf,
    memory = shared[["memory"]], copying = shared$copying, reducing = shared$reducing
  )
}

# In the shape of `bytes`. No curve costs nothing.
cost_at <- function(curve, bytes) 0 * bytes + if (is.null(curve)) 0 else curve_time(curve, bytes)

# For each message (a row) at each size (a column): its `transfer_s`, the `busy_s` of its sender,
# whether it `waits` for its receiver, that one's `receiving_s`, and the `work_s` that follows.
round_costs <- function(round, sizes, per_node, network) {
  bytes <- outer(round$blocks, sizes)
  source <- round$from %/% per_node + 1
  target <- round$to %/% per_node + 1
  is_far <- source != target
  count_at <- function(node, counts) tabulate(node[counts], max(node))[node]
  crowd <- pmax(count_at(source, is_far), count_at(target, is_far))
  far_s <- cost_at(network$far$one_way, bytes)
  far_s <- pmax(
    far_s + (crowd - 1) / network$card_messages_per_s,
    pmax(far_s - bytes / network$flow_bytes_per_s, 0) + crowd * bytes / network$card_bytes_per_s
  )
  near_s <- pmax(
    cost_at(network$near$one_way, bytes), count_at(source, !is_far) * cost_at(network$memory, bytes)
  )
  either <- function(far, near) far * is_far + near * !is_far
  path_s <- function(name) {
    either(cost_at(network$far[[name]], bytes), cost_at(network$near[[name]], bytes))
  }
  waits <- either(bytes >= network$far$waits_from_bytes, bytes >= network$near$waits_from_bytes)
  list(
    transfer_s = either(far_s, near_s), busy_s = path_s("busy"), waits = waits,
    receiving_s = path_s("receiving") * !waits,
    work_s = round$reduces * cost_at(network$reducing, bytes)
  )
}

estimated_s <- function(rounds, sizes, ranks, per_node, network) {
  clock <- matrix(0, ranks, length(sizes))
  previous <- NULL
  for (round in rounds) {
    if (!identical(round, previous)) costs <- round_costs(round, sizes, per_node, network)
    previous <- round
    from <- round$from + 1
    to <- round$to + 1
    sent <- clock[from, , drop = FALSE]
    arrived <- pmax(sent, clock[to, , drop = FALSE] * costs$waits) + costs$transfer_s
    clock[from, ] <- pmax(sent + costs$busy_s, arrived * costs$waits)
    clock[to, ] <- pmax(clock[to, , drop = FALSE] + costs$receiving_s, arrived) + costs$work_s
  }
  apply(clock, 2, max)
}

# The blocks that the slowest rank copies for itself.
copied_blocks <- function(operation, algorithm, ranks) {
  is_rotated <- operation == "alltoall" && endsWith(algorithm, "bruck")
  (operation != "bcast") + 2 * ranks * is_rotated
}

# The `time_s` at each size, and the `messages` of one call.
estimate_collective <- function(operation, algorithm, nodes, per_node, sizes, network) {
  ranks <- nodes * per_node
  rounds <- operation_rounds(operation, algorithm, nodes, per_node)
  copying_s <- cost_at(network$copying, sizes * copied_blocks(operation, algorithm, ranks))
  list(
    time_s = estimated_s(rounds, sizes, ranks, per_node, network) + copying_s,
    messages = sum(vapply(rounds, function(round) length(round$from), 1))
  )
}
