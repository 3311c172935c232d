# SMPI times a program's computing on the simulating machine, and scales it by the ratio of
# smpi/host-speed to the host's speed. The same kernel gives both.

UNMEASURED_FLOPS_PER_S <- 1e9

# On the same kind of processor, a smaller difference is the chance of the moment: the kernel takes
# nearly twice as long while the core's other hardware thread is busy.
SAME_SPEED_RATIO <- 2

host_speed <- function(node) signif(node$flops_per_s %||% UNMEASURED_FLOPS_PER_S, 3)

# `simulator` describes the simulating machine as `node` does a node; NULL takes them to be alike.
simulator_speed <- function(node, simulator) {
  is_same <- is.null(node) || is.null(simulator) || simulator$processor == node$processor &&
    abs(log(simulator$flops_per_s / node$flops_per_s)) < log(SAME_SPEED_RATIO)
  host_speed(if (is_same) node else simulator)
}
