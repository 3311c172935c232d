# Which hosts a platform has, and where the ranks go.

MOST_NODES <- 16384
MOST_RANKS_PER_NODE <- 1024

# A hostfile gives colons and spaces a meaning, and smpirun passes the names through a shell.
simgrid_host_names <- function(hosts) {
  distinct <- unique(hosts)
  make.unique(gsub("[^A-Za-z0-9._-]", "_", distinct, useBytes = TRUE), "_")[match(hosts, distinct)]
}

is_one_node <- function(model) model$hosts[1] == model$hosts[2]

require_count <- function(value, name, highest) {
  if (!is.null(value) && !isTRUE(value >= 1 && value <= highest && value == floor(value))) {
    refuse("%s must be a whole number from 1 to %d", name, highest)
  }
}

# `hosts` starts with the measured ones. `ranks` is the hostfile, and `np` how much of it to use.
platform_layout <- function(model, nodes = NULL, ranks_per_node = NULL) {
  require_count(nodes, "nodes", MOST_NODES)
  require_count(ranks_per_node, "ranks_per_node", MOST_RANKS_PER_NODE)
  ranks <- simgrid_host_names(model$hosts)
  measured <- unique(ranks)
  cores <- max(model$node$cores, table(ranks), ranks_per_node)
  if (is.null(nodes) && is.null(ranks_per_node)) {
    return(list(hosts = measured, cores = cores, ranks = ranks, np = max(length(measured), 2)))
  }
  count <- nodes %||% length(measured)
  spare <- sprintf("node-%d", length(measured) + seq_len(count + length(measured)))
  hosts <- unique(c(measured, spare))
  ranks <- rep(hosts[seq_len(count)], each = ranks_per_node %||% 1)
  list(
    hosts = hosts[seq_len(max(count, length(measured)))], cores = cores, ranks = ranks,
    np = length(ranks)
  )
}

# What a platform of this layout claims without a measurement behind it.
extrapolations <- function(model, layout) {
  measured <- if (is_one_node(model)) 1 else if (length(model$sharing$nodes)) 4 else 2
  nodes <- length(unique(layout$ranks))
  per_node <- max(table(layout$ranks[seq_len(layout$np)]))
  sharing <- model$sharing
  at_once <- max(sharing$pairs, 1) * (1 + (measured == 1))
  c(
    if (nodes > measured && measured == 1) {
      "no network was measured: the nodes are joined by links as fast as one node's memory"
    } else if (nodes > measured) {
      sprintf("%d nodes from %d measured: %s", nodes, measured, if (!is.null(sharing$trunk)) {
        "they are dealt in turn to the two switches, whose trunk keeps its measured rate"
      } else if (!is.null(sharing$backbone_bytes_per_s)) {
        "all share the backbone, which keeps its measured rate"
      } else {
        "all hang on one switch that never blocks, though a larger network has more hops"
      })
    },
    if (per_node > at_once) {
      sprintf("%d ranks on a node, where %d ran at once: more may share worse", per_node, at_once)
    },
    if (per_node > 1 && measured > 1 && is.null(model$local)) {
      "messages inside a node were not measured: they take as long as between nodes"
    },
    if (per_node > (model$node$cores %||% Inf)) {
      sprintf("each host has %d cores, where the measured one has %d", per_node, model$node$cores)
    }
  )
}
