# The most `nodes` that were measured, and the most ranks that ran at once on one.
measured_scale <- function(model) {
  sharing <- model$sharing
  layouts <- model$fullnode$layouts
  nodes <- if (is_one_node(model)) 1 else max(NROW(sharing$nodes), layouts$nodes, 2)
  at_once <- max(sharing[["pairs"]], 1) * (1 + (nodes == 1))
  c(nodes = nodes, per_node = max(at_once, layouts$ranks_per_node))
}

# On four supercomputers, nine errors in ten stayed within this factor for each doubling.
DOUBT_PER_DOUBLING <- 1.32

# The margin, on the log scale, of the time in MPI beyond the measured scale.
scale_margin <- function(model, placement) {
  beyond <- c(length(unique(placement)), max(table(placement))) / measured_scale(model)
  if (any(beyond > 1)) c(scale = log(DOUBT_PER_DOUBLING) * sum(log2(pmax(beyond, 1))))
}

# What a placement claims without a measurement behind it, as findings. `network` says where the
# links come from: the "campaign", or the user's "figures" or "file".
extrapolations <- function(model, placement, network = "campaign") {
  sharing <- model$sharing
  measured <- measured_scale(model)[["nodes"]]
  nodes <- length(unique(placement))
  per_node <- max(table(placement))
  at_once <- measured_scale(model)[["per_node"]]
  claim <- function(code, ...) finding(code, "note", ...)
  c(
    if (nodes > measured && measured == 1) {
      claim(if (network == "campaign") "no_network" else "given_network")
    },
    # A machine's topology says of each link whether it was measured.
    if (nodes > measured && measured > 1 && is.null(model$machine) && network != "file") {
      narrows <- c(
        trunk = !is.null(sharing$trunk), backbone = !is.null(sharing$backbone_bytes_per_s)
      )
      claim("more_nodes", nodes = nodes, measured = measured, narrow = names(which(narrows)))
    },
    if (per_node > at_once) claim("more_ranks", ranks = per_node, measured = at_once),
    if (per_node > 1 && measured > 1 && is.null(model$inside)) claim("no_inside"),
    if (per_node > (model$node$cores %||% Inf) && network != "file") {
      claim("more_cores", cores = per_node, measured = model$node$cores)
    }
  )
}
