# What a prediction or an export claims beyond the measurements.

say_more_nodes <- function(claim) {
  sprintf("%d nodes, calibrated with %d: %s", claim$nodes, claim$measured, switch(
    c(claim$narrow, "nothing")[1],
    trunk = "they alternate between the two switches, whose link keeps its measured rate",
    backbone = "all share the backbone, which keeps its measured rate",
    nothing = "all are on one non-blocking switch, though a larger network has more hops"
  ))
}

extrapolation_wordings <- function() {
  list(
    no_network = paste(
      "no network was measured, only one machine: the links between nodes are made up, as fast as",
      "its memory, and no time across nodes can be trusted"
    ),
    given_network = paste(
      "no network was measured, only one machine: the links are those given, and messages between",
      "nodes have the overheads and the eager limit of that machine's"
    ),
    more_nodes = say_more_nodes,
    more_ranks = \(claim) {
      sprintf(
        "%d ranks per node, calibrated with %d: NIC and memory contention may be underestimated",
        claim$ranks, claim$measured
      )
    },
    larger_sizes = \(claim) {
      sprintf(
        "messages of up to %s, where the largest measured one had %s",
        format_bytes(claim$largest_bytes), format_bytes(claim$measured_bytes)
      )
    },
    no_inside = "intra-node messages were not measured: they take as long as between nodes",
    more_cores = \(claim) {
      sprintf("each host has %d cores, where the measured one has %d", claim$cores, claim$measured)
    },
    file_hosts = \(claim) {
      sprintf(
        "the hosts and links are those of %s, whose hosts compute at %s times the measured speed",
        claim$path, paste(unique(three_digits(claim$speeds)), collapse = " to ")
      )
    },
    file_links = \(claim) {
      sprintf(paste(
        "the hosts and links are those of %s, but a trace keeps its computing whatever their speed",
        "and cores: --cpu-speed scales it"
      ), claim$path)
    },
    file_cores = \(claim) {
      sprintf(
        "%d ranks share the %d core%s that %s gives the host %s", claim$ranks, claim$cores,
        if (claim$cores == 1) "" else "s", claim$path, claim$host
      )
    }
  )
}
