# Platforms with planted mechanisms, and what the runtime and the benchmark make of them.

# Rows of a size, microseconds and nanoseconds a byte.
planted_line <- function(...) {
  rows <- rbind(...)
  smpizoo:::new_curve(rows[, 1], rows[, 2] * 1e-6, rows[, 3] * 1e-9)
}

planted_path <- function(name, tables) stats::setNames(tables, paste0(name, ".", names(tables)))

# Two nodes of two cores, whose route has 4 us and `bytes_per_s`. Each entry is a mechanism.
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

# Processors set the pace. Small sends overlap their receives; large messages start at 16 kB between
# nodes, where both ranks must work for them, and at 4 kB inside one, where the receiver fetches.
delayedAssign("BUSY", planted_runtime(
  curves = planted_path("between", list(
    pingpong = planted_line(c(0, 10, 1), c(16000, 40, 1)),
    send = planted_line(c(0, 8, 0.5), c(16000, 50, 1)),
    isend = planted_line(c(0, 8, 0.5), c(16000, 9, 0)),
    recv = planted_line(c(0, 4, 0.5), c(16000, 30, 1)),
    detached_from_bytes = 16000, synchronous_from_bytes = 16000
  )),
  inside = planted_path("inside", list(
    pingpong = planted_line(c(0, 0.5, 0.3), c(4000, 3, 0.1)),
    send = planted_line(c(0, 0.2, 0.1), c(4000, 3.5, 0.1)),
    isend = planted_line(c(0, 0.2, 0.1), c(4000, 0.3, 0)),
    recv = planted_line(c(0, 0.15, 0.1), c(4000, 2.5, 0.1)),
    detached_from_bytes = 4000, synchronous_from_bytes = 4000
  )),
  handshake = list(
    between.handshake.needs_receiver = 1, between.handshake.needs_sender = 1,
    inside.handshake.needs_receiver = 1, inside.handshake.needs_sender = 0
  ),
  processor = planted_path("between.processor", list(
    overlaps = 1, exchange = planted_line(c(0, 15, 1.2), c(16000, 60, 1.5)), busy_share = 1,
    sender_share = 0.6, next_send = planted_line(c(0, 6, 0.5)),
    next_recv = planted_line(c(0, 2, 0.4))
  )),
  freshness = planted_path("between.freshness", list(
    clean = planted_line(c(0, 0, 0)), fresh = planted_line(c(0, 0, 0.5))
  ))
))

# The wire sets the pace: 25 MB/s, behind a bucket of 16 kB and a queue of 50 kB.
delayedAssign("SHAPED", planted_runtime(
  bytes_per_s = 25e6,
  curves = planted_path("between", list(
    pingpong = planted_line(c(0, 10, 1), c(16000, -580, 40)),
    send = planted_line(c(0, 5, 0), c(16000, -570, 40)),
    isend = planted_line(c(0, 5, 0)), recv = planted_line(c(0, 3, 0), c(16000, -590, 40)),
    detached_from_bytes = 16000, synchronous_from_bytes = 16000
  )),
  handshake = list(between.handshake.needs_receiver = 1, between.handshake.needs_sender = 1),
  queues = list(between.queues.hold_handshakes = 1, queues.depth_bytes = 5e4),
  bursts = list(bursts.bytes = 16000)
))

curve_us <- function(curve, sizes) 1e6 * smpizoo:::curve_time(curve, sizes)

recovery_options <- function(budget_s, max_size = "1MB") {
  limits <- c("--budget", budget_s, "--max-size", max_size)
  c("-o", "campaign", limits, "--seed", 1, "--only", "zoo,jumbo")
}

# The folder of a campaign on two nodes of a planted runtime, with two ranks on each.
planted_runtime_campaign <- function(platform, budget_s, ...) {
  folder <- dirname(scratch())
  command <- c(file.path(BUILD, "bin", "smpi-zoo-bench-smpi"), recovery_options(budget_s, ...))
  run <- smpizoo:::run_simgrid(
    platform, rep(c("left", "right"), 2), command, folder, smpizoo:::NO_COMPUTATION, 120
  )
  if (run$status != 0) stop(smpizoo:::simgrid_complaint(run$log))
  file.path(folder, "campaign")
}

recovered_model <- function(...) {
  smpizoo::fit_model(smpizoo::read_campaign(planted_runtime_campaign(...)))
}

SLOW_POLLS <- c(smpizoo:::NO_COMPUTATION, "smpi/test" = "1e-4")

# Runs a program of tests/programs, built once, and returns its lines.
simulated_lines <- local({
  programs <- list()
  function(platform, placement, source, words, flags = smpizoo:::NO_COMPUTATION) {
    if (is.null(programs[[source]])) programs[[source]] <<- compile(source, "smpicc")
    words <- format(words, scientific = FALSE, trim = TRUE, justify = "none")
    command <- c(programs[[source]], words)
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
