# The runtime's tables for a node's memory, sockets and cores.

# Unless it is told otherwise, the machine that simulates streams as the nodes do.
memory_mechanism <- function(model) {
  memory <- model[["memory"]] %||% return(NULL)
  prefixed("memory", list(
    triad = memory$rates, cores_per_domain = memory$cores_per_domain,
    cache_bytes = memory$cache_bytes, simulator_bytes_per_s = memory$rates$bytes_per_s[1]
  ))
}

sockets_mechanism <- function(model) {
  factors <- model$sockets$across_s / model$sockets$within_s
  is_known <- is.finite(factors)
  if (any(is_known) && isTRUE(model$node$sockets > 1)) {
    prefixed("sockets", list(
      cores = ceiling(model$node$cores / model$node$sockets),
      across = data.frame(from_bytes = model$sockets$size_bytes, factor = factors)[is_known, ]
    ))
  }
}

variation_mechanism <- function(model) prefixed("variation", model$variation)

# What a placement's computing takes for granted of the memory, as findings.
memory_claims <- function(model, placement) {
  memory <- model[["memory"]]
  if (max(table(placement)) > 1 && length(memory$assumed)) {
    finding("memory_assumed", "note", memory = memory[!names(memory) %in% c("triads", "rates")])
  }
}
