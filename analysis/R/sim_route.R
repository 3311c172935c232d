# What a configuration does on one route. SimGrid itself is asked, so any zone or model will do.

# The extremes come first, while a profile has moved on least.
CHECKED_SIZES <- c(1, 2^24, 1024, 65536, 2^20)
CHECK_TIMEOUT_S <- 120

# Messages then cost only the links' latency and bandwidth: a synchronous one pays no overhead.
NEUTRAL_CONFIG <- c(
  "smpi/bw-factor" = "0:1", "smpi/lat-factor" = "0:1", "network/TCP-gamma" = "0",
  "network/crosstraffic" = "0", "smpi/send-is-detached-thresh" = "0", "smpi/wtime" = "0"
)
SWITCH_OFF <- c("0", "no", "off", "false")

# The run, with its one-way `time_s` if it got to the end. `folders` hold the platform's profiles.
simulate_pingpong <- function(platform, hosts, sizes, flags = character(), folders = character()) {
  run <- with_work_folder(function(work) {
    links <- sprintf("folder-%d", seq_along(folders))
    Map(file.symlink, folders, file.path(work, links))
    flags <- c(flags, stats::setNames(links, rep("path", length(links))), NO_COMPUTATION)
    command <- c(simulated_part("ping-pong"), format_whole(sizes))
    run_simgrid(platform, hosts, command, work, flags, CHECK_TIMEOUT_S)
  })
  time_s <- as.numeric(sub("^time ", "", grep("^time ", run$output, value = TRUE, useBytes = TRUE)))
  # A deadlock ends with status 0.
  is_done <- run$status == 0 && !any(grepl("Deadlock", run$log, useBytes = TRUE))
  c(run, if (is_done && length(time_s) == length(sizes)) list(time_s = time_s))
}

# The route's latency and bandwidth before any factor, and how much cross-traffic slows a lone flow.
probe_route <- function(topology, hosts, effective) {
  sizes <- c(0, max(CHECKED_SIZES))
  loopback <- effective[effective$name %in% c("network/loopback-bw", "network/loopback-lat"), ]
  neutral <- c(NEUTRAL_CONFIG, stats::setNames(loopback$value, loopback$name))
  time <- function(config) simulate_pingpong(new_platform(topology, config), hosts, sizes)$time_s
  bare_s <- time(neutral)
  if (is.null(bare_s)) {
    return(NULL)
  }
  # Some zones have no links, and so no bandwidth.
  has_links <- diff(bare_s) > 2 * SHORTEST_TIME_S
  bandwidth <- if (has_links) diff(sizes) / diff(bare_s) else Inf
  crossed_s <- if (has_links && !setting_value(effective, "network/crosstraffic") %in% SWITCH_OFF) {
    time(replace(neutral, "network/crosstraffic", "1"))
  }
  latency_s <- bare_s[1] - ENVELOPE_BYTES / bandwidth
  list(
    hosts = hosts, bandwidth_bytes_per_s = bandwidth,
    latency_s = if (latency_s < 2 * SHORTEST_TIME_S) 0 else latency_s,
    crosstraffic_slowdown = if (is.null(crossed_s)) 0 else diff(crossed_s) / diff(bare_s) - 1
  )
}
