# A cluster of full nodes whose truth is known, as a model that the runtime plays.

# Each entry is an operation, the size from which an algorithm serves, and that algorithm.
planted_algorithms <- function(..., factor = 1) {
  rows <- do.call(rbind, lapply(list(...), function(entry) {
    data.frame(operation = entry[[1]], from_bytes = entry[[2]], algorithm = entry[[3]])
  }))
  list(table = data.frame(rows, nodes = 4, ranks_per_node = 8, factor, growth = 0))
}

PLANTED_RATES <- list(nic_bytes_per_s = 1e10, nic_messages_per_s = 8e6, memory_bytes_per_s = 2e10)

full_node_model <- function(collectives = NULL) {
  curve <- smpizoo:::new_curve
  one_way <- curve(0, 2e-6, 1 / 4e9)
  overhead <- curve(0, 3e-7, 0)
  waits <- smpizoo:::joined_curve(overhead, one_way, 65536)
  smpizoo:::new_model(list(
    source = "planted", mpi_library = "unknown", hosts = c("node-1", "node-2"),
    range_bytes = c(1, 2^22),
    thresholds = list(
      detached_from_bytes = 65536, synchronous_from_bytes = 65536, source = "measured"
    ),
    curves = list(pingpong = one_way, send = waits, isend = overhead, recv = waits),
    inside = list(range_bytes = c(1, 2^22), pingpong = curve(0, 4e-7, 1 / 1e10)),
    sharing = c(PLANTED_RATES, list(memory = curve(0, 0, 1 / PLANTED_RATES$memory_bytes_per_s))),
    collectives = collectives
  ))
}

# The runtime's time for each row of `cells`: operation, nodes, ranks_per_node and size_bytes.
collective_times <- function(model, cells) {
  platform <- smpizoo:::campaign_platform(model, max(cells$nodes), max(cells$ranks_per_node))
  smpizoo:::replay_fullnode(platform, data.frame(cells, notice_s = 0))
}

# The model, measured on four nodes inside SimGrid.
full_node_campaign <- function(truth, per_node, budget_s, seed = 1) {
  platform <- smpizoo:::campaign_platform(truth, 4, per_node)
  smpizoo:::with_work_folder(function(work) {
    options <- c("-o", "c", "--only", "zoo,jumbo", "--budget", budget_s, "--seed", seed)
    command <- c(smpizoo:::simulated_part("benchmark"), options)
    placement <- smpizoo:::filled_placement(platform$topology, 4, per_node)
    smpizoo:::run_simgrid(platform, placement, command, work, smpizoo:::NO_COMPUTATION, 600)
    smpizoo::read_campaign(file.path(work, "c"))
  })
}

# Measures planted algorithms and rates, adds 5% of noise to the full nodes' samples, and
# fits. Returns the relative errors of the `rates`, and of each collective's times on 256 ranks.
recover_full_nodes <- function(seed = 1, per_node = 8) {
  truth <- full_node_model(planted_algorithms(
    list("barrier", 0, "two-level-doubling"), list("bcast", 0, "two-level-binomial"),
    list("bcast", 65537, "scatter-doubling"), list("reduce", 0, "binomial"),
    list("reduce", 16385, "halving"), list("allreduce", 0, "two-level-doubling"),
    list("allreduce", 8193, "halving"), list("gather", 0, "binomial"), list("scatter", 0, "linear"),
    list("allgather", 0, "bruck"), list("allgather", 4097, "ring"), list("alltoall", 0, "bruck"),
    list("alltoall", 513, "pairwise"), list("reduce_scatter", 0, "halving")
  ))
  campaign <- full_node_campaign(truth, per_node, 16, seed)
  noise <- withr::with_seed(seed, stats::rlnorm(nrow(campaign$fullnode), 0, 0.05))
  campaign$fullnode$duration_s <- campaign$fullnode$duration_s * noise
  model <- smpizoo::fit_model(campaign)
  truth$collectives$contention <- model$collectives$contention # assumed, so not to be recovered
  cells <- expand.grid(
    operation = smpizoo:::COLLECTIVES, nodes = 256 / per_node, ranks_per_node = per_node,
    size_bytes = c(24, 400, 24000, 400000), stringsAsFactors = FALSE
  )
  cells <- cells[cells$size_bytes < 1e5 | !cells$operation %in% smpizoo:::GROWING_COLLECTIVES, ]
  cells$error <- collective_times(model, cells) / collective_times(truth, cells) - 1
  rates <- vapply(names(PLANTED_RATES), function(name) c(model$sharing[[name]], NA_real_)[1], 1)
  list(rates = rates / unlist(PLANTED_RATES) - 1, cells = cells, model = model, truth = truth)
}

# Fits every other full-node sample of a campaign, and predicts the rest on the most nodes. Returns
# each collective's mean error over the size bins.
held_out_collectives <- function(folder, from_bytes = 0) {
  fitted <- held <- smpizoo::read_campaign(folder)
  rows <- fitted$fullnode
  rows <- rows[order(rows$operation, rows$nodes, rows$ranks_per_node, rows$size_bytes), ]
  fitted$fullnode <- rows[c(TRUE, FALSE), ]
  held$fullnode <- rows[c(FALSE, TRUE), ]
  cells <- smpizoo:::summarise_fullnode(held)
  cells <- cells[cells$operation %in% smpizoo:::COLLECTIVES & cells$size_bytes >= from_bytes, ]
  cells <- cells[cells$nodes == max(cells$nodes), ]
  cells$size_bytes <- 8 * ceiling(cells$size_bytes / 8)
  platform <- smpizoo:::campaign_platform(smpizoo::fit_model(fitted))
  tapply(abs(smpizoo:::replay_fullnode(platform, cells) / cells$time_s - 1), cells$operation, mean)
}
