# For `smpi-zoo doctor`: fails unless the runtime, and not SMPI, times a message in this SimGrid.
try_runtime <- function() {
  hosts <- c("left", "right")
  links <- new_links(paste0(hosts, "/link"), "link", hosts, "switch", 1e9, 1e-6)
  one_way_s <- 0.25
  curves <- lapply(c(pingpong = one_way_s, send = 0, isend = 0, recv = 0), \(s) new_curve(0, s, 0))
  platform <- new_platform(
    new_topology(new_hosts(hosts, 1e9, 1), links), stats::setNames(c("0:1", "0:1"), FACTOR_OPTIONS),
    list(curves = prefixed("between", c(curves, bytes_per_s = 1e9)))
  )
  command <- c(simulated_part("ping-pong"), 0)
  run <- with_work_folder(\(work) run_simgrid(platform, hosts, command, work, NO_COMPUTATION, 60))
  if (run$status != 0) refuse("%s", simgrid_complaint(run$log))
  time_s <- as.numeric(sub("^time ", "", grep("^time ", run$output, value = TRUE)))
  if (!isTRUE(abs(time_s / one_way_s - 1) < 0.01)) refuse("SMPI's messages go round the runtime")
}
