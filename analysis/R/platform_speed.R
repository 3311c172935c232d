# SMPI times a program's computing on the simulating machine, and scales it by the ratio of
# smpi/host-speed to the host's speed. The same kernel gives both.

UNMEASURED_FLOPS_PER_S <- 1e9

# On the same kind of processor, a smaller difference is the noise of timing it twice.
SAME_SPEED_RATIO <- 1.25

# NULL without the benchmark, as when the R package is installed alone.
time_this_machine <- function() {
  bench <- find_program("smpi-zoo-bench")
  lines <- if (!is.null(bench)) suppressWarnings(system2(bench, "--speed", TRUE, FALSE))
  if (length(lines) > 2) {
    list(processor = lines[1], flops_per_s = kernel_speed(utils::read.csv(text = lines[-1])))
  }
}

platform_speeds <- function(node, here = time_this_machine()) {
  if (is.null(node)) {
    return(c(host = UNMEASURED_FLOPS_PER_S, simulator = UNMEASURED_FLOPS_PER_S))
  }
  if (is.null(here)) {
    caution("smpi-zoo-bench cannot run here, so this machine is taken to be as fast as the nodes")
    here <- node
  }
  is_same <- here$processor == node$processor &&
    abs(log(here$flops_per_s / node$flops_per_s)) < log(SAME_SPEED_RATIO)
  signif(c(host = node$flops_per_s, simulator = (if (is_same) node else here)$flops_per_s), 3)
}
