# The runtime's tables for what a node's ranks share, and for collectives.

COLLECTIVE_COLUMNS <- c(
  "operation", "nodes", "ranks_per_node", "from_bytes", "algorithm", "factor", "growth"
)

sharing_mechanism <- function(model) {
  shared <- model$sharing
  list(
    sharing.memory = shared[["memory"]], sharing.nic_message_s = 1 / shared$nic_messages_per_s,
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
  # Where the platform has its switches, their links contend by themselves.
  has_switches <- !is.null(model$machine) || !is.null(model$sharing$hop)
  parts <- c("copying", "reducing", if (!has_switches) "contention")
  tables <- Filter(length, c(tables, model$collectives[parts]))
  c(
    list(library = unname(collective_selector(model$mpi_library) %||% "unknown")),
    prefixed("collectives", tables)
  )
}

# The library's safe choices, but for the operations where measuring found a better one.
tuned_collective_config <- function(model) {
  single <- model$collectives$single
  copies <- algorithm_rows(single$operation, single$algorithm)$simgrid
  replace(collective_config(model$mpi_library), sprintf("smpi/%s", single$operation), copies)
}
