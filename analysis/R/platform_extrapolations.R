# What a placement claims without a measurement behind it: a list of a `code` and its facts.
extrapolations <- function(model, placement) {
  sharing <- model$sharing
  measured <- if (is_one_node(model)) 1 else max(NROW(sharing$nodes), 2)
  nodes <- length(unique(placement))
  per_node <- max(table(placement))
  at_once <- max(sharing[["pairs"]], 1) * (1 + (measured == 1))
  Filter(length, list(
    if (nodes > measured && measured == 1) list(code = "no_network"),
    # A machine's topology says of each link whether it was measured.
    if (nodes > measured && measured > 1 && is.null(model$machine)) {
      narrows <- c(trunk = !is.null(sharing$trunk), backbone = !is.null(sharing$backbone_bytes_per_s))
      list(code = "more_nodes", nodes = nodes, measured = measured, narrow = names(which(narrows)))
    },
    if (per_node > at_once) list(code = "more_ranks", ranks = per_node, measured = at_once),
    if (per_node > 1 && measured > 1 && is.null(model$local)) list(code = "no_inside"),
    if (per_node > (model$node$cores %||% Inf)) {
      list(code = "more_cores", cores = per_node, measured = model$node$cores)
    }
  ))
}
