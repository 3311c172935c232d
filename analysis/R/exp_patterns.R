# Patterns of communication. They test the model, and never tune it.

PATTERN_KINDS <- c(
  exchange = "point-to-point", request = "point-to-point", stream = "point-to-point",
  ring = "point-to-point", halo = "point-to-point", broadcast = "collective",
  allreduce = "collective", alltoall = "collective"
)
