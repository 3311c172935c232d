# Patterns of communication. They test the model, and never tune it.

PATTERN_KINDS <- c(
  exchange = "point-to-point", request = "point-to-point", stream = "point-to-point",
  ring = "point-to-point", halo = "point-to-point", broadcast = "collective",
  allreduce = "collective", alltoall = "collective"
)

patterns_experiment <- function() {
  list(tables = list(patterns = list(
    pattern = names(PATTERN_KINDS), ranks = "count", size_bytes = "size", steps = "count",
    start_s = "number", duration_s = "seconds"
  )))
}
