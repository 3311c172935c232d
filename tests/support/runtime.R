# Platforms with planted mechanisms, and what the runtime and the benchmark make of them.

# Rows of a size, microseconds and nanoseconds a byte.
planted_line <- function(...) {
  rows <- rbind(...)
  smpizoo:::new_curve(rows[, 1], rows[, 2] * 1e-6, rows[, 3] * 1e-9)
}

planted_path <- function(name, tables) stats::setNames(tables, paste0(name, ".", names(tables)))

# Two nodes of two cores, whose route has 4 us and `bytes_per_s`. Each entry is a mechanism's tables.
planted_runtime <- function(..., bytes_per_s = 1e9) {
  hosts <- c("left", "right")
  links <- rbind(
    smpizoo:::new_links(paste0(hosts, "/link"), "link", hosts, "switch", bytes_per_s, 2e-6),
    smpizoo:::new_links(paste0(hosts, "/loopback"), "loopback", hosts, hosts, 1e10, 1e-7, "FATPIPE")
  )
  topology <- smpizoo:::new_topology(smpizoo:::new_hosts(hosts, 1e9, 2), links)
  config <- c(PLANTED_CONFIG, "smpi/host-speed" = "1e9f")
  smpizoo:::new_platform(topology, config, c(list(...), list(
    link = list(between.bytes_per_s = bytes_per_s), latency = list(latency.measured_s = 4e-6),
    computing = list(computing = 1), collectives = list(library = "mpich")
  )))
}

# Measures on the platform inside SimGrid, and fits. Two ranks are on each node.
recovered_model <- function(platform, budget_s, max_size = "1MB") {
  options <- c("--budget", budget_s, "--max-size", max_size, "--seed", 1, "--only", "zoo,jumbo")
  folder <- dirname(scratch())
  command <- c(file.path(BUILD, "bin", "smpi-zoo-bench-smpi"), "-o", "campaign", options)
  run <- smpizoo:::run_simgrid(
    platform, rep(c("left", "right"), 2), command, folder, smpizoo:::NO_COMPUTATION, 120
  )
  if (run$status != 0) stop(smpizoo:::simgrid_complaint(run$log))
  smpizoo::fit_model(smpizoo::read_campaign(file.path(folder, "campaign")))
}

# Runs a program of tests/programs, built once, and returns its lines.
simulated_lines <- local({
  programs <- list()
  function(platform, placement, source, words, flags = smpizoo:::NO_COMPUTATION) {
    if (is.null(programs[[source]])) programs[[source]] <<- compile(source, "smpicc")
    command <- c(programs[[source]], format(words, scientific = FALSE, trim = TRUE, justify = "none"))
    run <- smpizoo:::run_simgrid(platform, placement, command, dirname(scratch()), flags, 120)
    c(run$output, if (run$status != 0) smpizoo:::simgrid_complaint(run$log))
  }
})

# See tests/programs/timings.c.
simulated_step_s <- function(platform, what, bytes, seconds = 0, hosts = c("left", "right"),
                             ...) {
  as.numeric(simulated_lines(platform, hosts, "timings.c", c(what, bytes, seconds), ...))
}

without <- function(platform, mechanism) {
  platform$mechanisms[[mechanism]] <- NULL
  platform
}
