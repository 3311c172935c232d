# The runtime's tables for what a node's ranks share, and for collectives.

COLLECTIVE_COLUMNS <- c("nodes", "ranks_per_node", "from_bytes", "algorithm", "factor", "growth")

sharing_mechanism <- function(model) {
  shared <- model$fullnode
  list(sharing.memory = shared[["memory"]], sharing.card_message_s = 1 / shared$card_messages_per_s)
}

collectives_mechanism <- function(model) {
  table <- model$collectives$table
  tables <- if (NROW(table)) {
    table <- table[order(table$nodes, table$ranks_per_node, table$from_bytes), ]
    split(table[COLLECTIVE_COLUMNS], table$operation)
  }
  tables <- Filter(length, c(tables, model$fullnode[c("copying", "reducing")]))
  c(
    list(library = unname(collective_selector(model$mpi_library) %||% "unknown")),
    stats::setNames(tables, sprintf("collectives.%s", names(tables)))
  )
}
