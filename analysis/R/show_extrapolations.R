say_extrapolation <- function(claim) {
  switch(claim$code,
    no_network =
      "no network was measured: the nodes are joined by links as fast as one node's memory",
    more_nodes = sprintf("%d nodes from %d measured: %s", claim$nodes, claim$measured, switch(
      c(claim$narrow, "nothing")[1],
      trunk = "they are dealt in turn to the two switches, whose trunk keeps its measured rate",
      backbone = "all share the backbone, which keeps its measured rate",
      nothing = "all hang on one switch that never blocks, though a larger network has more hops"
    )),
    more_ranks = sprintf(
      "%d ranks on a node, where %d ran at once: more may share worse", claim$ranks, claim$measured
    ),
    larger_sizes = sprintf(
      "messages of up to %s, where the largest measured one had %s",
      format_bytes(claim$largest_bytes), format_bytes(claim$measured_bytes)
    ),
    no_inside = "messages inside a node were not measured: they take as long as between nodes",
    more_cores = sprintf(
      "each host has %d cores, where the measured one has %d", claim$cores, claim$measured
    )
  )
}

say_extrapolations <- function(claims) vapply(claims, say_extrapolation, "")
