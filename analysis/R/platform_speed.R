# SMPI times a program's computing on the simulating machine, and scales it by the ratio of
# smpi/host-speed to the host's speed. The same kernel gives both.

UNMEASURED_FLOPS_PER_S <- 1e9

# On the same kind of processor, a smaller difference is the noise of timing it twice.
SAME_SPEED_RATIO <- 1.25

# Where equal work varies by more than this, the cores are shared with others. The kernel then takes
# up to twice as long at one moment as at another.
SHARED_CORES <- c(over_time = 0.05, speed_ratio = 2)

same_speed_ratio <- function(variation) {
  is_shared <- isTRUE(variation$over_time > SHARED_CORES[["over_time"]])
  if (is_shared) SHARED_CORES[["speed_ratio"]] else SAME_SPEED_RATIO
}

host_speed <- function(node) signif(node$flops_per_s %||% UNMEASURED_FLOPS_PER_S, 3)

# `simulator` describes the simulating machine as `node` does a node; NULL takes them to be alike.
simulator_speed <- function(node, simulator, variation = NULL) {
  is_same <- is.null(node) || is.null(simulator) || simulator$processor == node$processor &&
    abs(log(simulator$flops_per_s / node$flops_per_s)) < log(same_speed_ratio(variation))
  host_speed(if (is_same) node else simulator)
}
