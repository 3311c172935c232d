# Patterns of communication. They test the model, and never tune it.

# Plain SMPI lacks the calls of these, or their costs.
RUNTIME_PATTERNS <- c("one_sided_halo", "pipelined_allreduce", "neighbours", "strided_halo")

PATTERN_KINDS <- c(
  exchange = "point-to-point", request = "point-to-point", stream = "point-to-point",
  ring = "point-to-point", halo = "point-to-point", broadcast = "collective",
  allreduce = "collective", alltoall = "collective",
  stats::setNames(rep("advanced", length(RUNTIME_PATTERNS)), RUNTIME_PATTERNS)
)

patterns_experiment <- function() {
  list(tables = list(patterns = list(
    pattern = names(PATTERN_KINDS), ranks = "count", size_bytes = "size", steps = "count",
    start_s = "number", duration_s = "seconds"
  )))
}
