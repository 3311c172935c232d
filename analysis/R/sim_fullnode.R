# Takes the full-node experiment's samples inside SimGrid.

# The simulated time of each row of `cells`, as the summary gives it. Only where links have a burst
# does a call depend on those before it, so elsewhere nothing is rehearsed.
replay_fullnode <- function(platform, cells) {
  has_burst <- !is.null(platform$burst_bytes)
  placement <- filled_placement(platform$topology, max(cells$nodes), max(cells$ranks_per_node))
  # The largest first, so that a burst is as spent as the other samples left it.
  sequence <- order(cells$nodes, cells$ranks_per_node, -cells$size_bytes)
  plan <- with(cells[sequence, ], sprintf(
    "%s %.0f %.0f %.0f %g", operation, nodes, ranks_per_node, size_bytes, notice_s * has_burst
  ))
  with_work_folder(function(work) {
    write_text(plan, file.path(work, "plan"))
    command <- c(simulated_part("benchmark"), "--replay-full-nodes", "plan")
    run <- run_simgrid(platform, placement, command, work, NO_COMPUTATION, REPLAY_TIMEOUT_S)
    if (run$status != 0 || length(run$output) != length(plan)) {
      refuse("SimGrid did not finish the collectives: %s", simgrid_complaint(run$log))
    }
    pmax(as.numeric(run$output), SHORTEST_TIME_S)[order(sequence)]
  })
}
