# The processor and the kernel's speed of this machine, which simulates. NULL if the nodes' own
# speed is unknown, or without the benchmark, as when the R package is installed alone.
time_simulator <- function(node) {
  if (is.null(node)) {
    return(NULL)
  }
  bench <- find_program("smpi-zoo-bench")
  lines <- if (!is.null(bench)) run_child(c(node_launcher(), bench, "--speed"))$stdout
  if (length(lines) <= 2) {
    caution("smpi-zoo-bench cannot run here, so this machine is taken to be as fast as the nodes")
    return(NULL)
  }
  list(processor = lines[1], flops_per_s = kernel_speed(utils::read.csv(text = lines[-1])))
}

own_processor <- function() {
  names <- grep("^model name", readLines("/proc/cpuinfo", warn = FALSE), value = TRUE)
  if (length(names)) sub("^[^:]*: *", "", names[1])
}

# The same of the allocation's `hosts`, if they simulate. They must be alike, or a point's result
# would depend on where it ran.
time_simulators <- function(node, hosts) {
  timed <- lapply(if (length(hosts)) hosts else NA, \(host) with_node(host, time_simulator(node)))
  processors <- unique(unlist(lapply(timed, `[[`, "processor")))
  if (length(processors) > 1) {
    refuse(
      "--jobs needs nodes of one kind, and these have %s: allocate them with --constraint",
      list_some(excerpt(processors))
    )
  }
  timed[[1]]
}
