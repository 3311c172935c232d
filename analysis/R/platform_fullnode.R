# The runtime's tables for what a node's ranks share, and for collectives.

COLLECTIVE_COLUMNS <- c(
  "operation", "nodes", "ranks_per_node", "from_bytes", "algorithm", "factor", "growth"
)

sharing_mechanism <- function(model) {
  shared <- model$sharing
  list(
    sharing.memory = shared[["memory"]], sharing.card_message_s = 1 / shared$nic_messages_per_s,
    # Between two rows of a table, a slope is mostly noise.
    sharing.is_paced = if (isTRUE(model$fullnode$is_from_tables)) 0
  )
}

collectives_mechanism <- function(model) {
  table <- model$collectives$table
  tables <- if (NROW(table)) {
    rows <- order(table$operation, table$nodes, table$ranks_per_node, table$from_bytes)
    list(choices = table[rows, COLLECTIVE_COLUMNS])
  }
  tables <- Filter(length, c(tables, model$collectives[c("copying", "reducing")]))
  c(
    list(library = unname(collective_selector(model$mpi_library) %||% "unknown")),
    prefixed("collectives", tables)
  )
}

# The algorithms of which SimGrid has a safe copy that is quick to simulate, and its name there.
SIMGRID_COPIES <- list(
  barrier = c(doubling = "ompi_bruck", binomial = "ompi_tree"),
  bcast = c(
    binomial = "binomial_tree", "scatter-ring" = "scatter_LR_allgather",
    "scatter-doubling" = "scatter_rdb_allgather"
  ),
  reduce = c(binomial = "binomial", linear = "ompi_basic_linear"),
  allreduce = c(doubling = "rdb", binomial = "redbcast", halving = "mpich"),
  gather = c(binomial = "ompi_binomial", linear = "ompi_basic_linear"),
  allgather = c(bruck = "bruck", ring = "NTSLR_NB")
)

# The library's safe choices, but for the operations where measuring found a better one.
tuned_collective_config <- function(model) {
  single <- model$collectives$single
  copies <- as.character(Map(`[[`, SIMGRID_COPIES[single$operation], single$algorithm))
  replace(collective_config(model$mpi_library), sprintf("smpi/%s", single$operation), copies)
}
