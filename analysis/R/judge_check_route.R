# What a configuration does on one route. SimGrid itself is asked, so any kind of zone will do.

CHECKED_SIZES <- c(1, 1024, 65536, 2^20, 2^24)

# Flags say nothing of the links that they will meet.
EXAMPLE_PLATFORM <- paste(
  '<platform version="4.1"><cluster id="example" prefix="node-" suffix="" radical="1-2"',
  'speed="1Gf" bw="10Gbps" lat="5us"/></platform>'
)

NEUTRAL_CONFIG <- c(
  "smpi/bw-factor" = "0:1", "smpi/lat-factor" = "0:1", "network/TCP-gamma" = "0",
  "network/crosstraffic" = "0"
)

# Only options that shape times are run. Others could make SimGrid write files or load code.
timing_config <- function(effective) {
  timing <- c(
    OVERHEAD_OPTIONS, FACTOR_OPTIONS, THRESHOLD_OPTIONS, NUMBER_OPTIONS, "network/crosstraffic"
  )
  effective <- effective[effective$name %in% timing & !grepl("[$`]", effective$value), ]
  stats::setNames(effective$value, effective$name)
}

# A copy of the platform with another <config>, and without what it would read from other files.
reconfigured <- function(platform, config = character(), keeps_overheads = TRUE) {
  copy <- xml2::read_xml(as.character(platform))
  needless <- "//config | //trace | //trace_connect | //@*[contains(name(), '_file')]"
  xml2::xml_remove(xml2::xml_find_all(copy, paste0(needless, if (!keeps_overheads) " | //prop")))
  zones <- paste(xml2::xml_children(copy), collapse = "")
  new_platform(given_topology(platform_hosts(copy), zones), config)
}

one_way_times <- function(platform, config, hosts, sizes, keeps_overheads = FALSE) {
  plan <- data.frame(operation = "pingpong", size_bytes = sizes)
  replay_zoo(reconfigured(platform, config, keeps_overheads), hosts, plan)
}

# The route's latency and bandwidth before any factor, and how much cross-traffic slows a lone flow.
probe_route <- function(platform, config, hosts) {
  sizes <- c(0, max(CHECKED_SIZES))
  neutral <- c(NEUTRAL_CONFIG, config[startsWith(as.character(names(config)), "network/loopback")])
  bare_s <- one_way_times(platform, neutral, hosts, sizes)
  has_crosstraffic <- !config["network/crosstraffic"] %in% SWITCH_OFF
  crossed_s <- if (has_crosstraffic) {
    one_way_times(platform, replace(neutral, "network/crosstraffic", "1"), hosts, sizes)
  }
  bandwidth <- diff(sizes) / diff(bare_s)
  latency_s <- bare_s[1] - ENVELOPE_BYTES / bandwidth
  list(
    hosts = hosts, bandwidth_bytes_per_s = bandwidth,
    latency_s = if (latency_s < 2 * SHORTEST_TIME_S) 0 else latency_s,
    crosstraffic_slowdown = diff(crossed_s %||% bare_s) / diff(bare_s) - 1
  )
}

crosstraffic_finding <- function(route, effective, is_example) {
  name <- "network/crosstraffic"
  value <- setting_value(effective, name, NA)
  problem <- paste(name, if (is.na(value)) "is on by default" else "is on")
  fix <- "set it to 0, unless the factors were fitted with it on"
  found <- if (is_example && value %in% c(NA, SWITCH_ON)) {
    doubt(problem, "on a SHARED link or a backbone, the bytes of every message take 5% longer", fix)
  } else if (isTRUE(route$crosstraffic_slowdown > 0.005)) {
    fault(problem, sprintf(
      "the bytes of every message on this route take %s longer, even without other traffic",
      format_percent(route$crosstraffic_slowdown)
    ), fix)
  }
  at_line(found, setting_line(effective, name))
}

window_finding <- function(route, effective) {
  name <- "network/TCP-gamma"
  value <- setting_value(effective, name, NA)
  window_bytes <- simgrid_number(if (is.na(value)) "4194304" else value)
  cap <- window_bytes / (2 * route$latency_s)
  if (isTRUE(cap > 0 && cap < 0.995 * route$bandwidth_bytes_per_s)) {
    at_line(fault(
      sprintf(
        "%s is %s%s", name, format_whole(window_bytes), if (is.na(value)) " by default" else ""
      ),
      sprintf(
        "this TCP window caps the route at %s of its %s, before any factor", format_rate(cap),
        format_rate(route$bandwidth_bytes_per_s)
      ), "set it to 0, unless the real network has that window"
    ), setting_line(effective, name))
  }
}

# A refusal of SimGrid that no other finding explains.
refusal_finding <- function(condition, hosts) {
  preamble <- "^.*((CRITICAL|ERROR)\\] (Parse error at \\S+ )?|finish the replay: (?!\\[))"
  said <- sub(preamble, "", conditionMessage(condition), perl = TRUE)
  if (grepl("(?i)no route|no connecting path|routing", said, perl = TRUE)) {
    return(doubt(
      sprintf("there is no route from %s to %s", excerpt(hosts[1]), excerpt(hosts[2])),
      "SimGrid aborts if two ranks talk across it", "add one, or name other hosts with --hostfile"
    ))
  }
  fault(
    sprintf("the simulation fails with \"%s\"", trimws(said)), ABORTS, "mend what its message names"
  )
}

# A list of `findings`, and of the `route` and its `times` as far as SimGrid gets.
examine_route <- function(platform, hosts, effective, found, is_example) {
  config <- timing_config(effective)
  attempt <- function(work) tryCatch(work, smpizoo_error = identity)
  route <- attempt(probe_route(platform, config, hosts))
  if (inherits(route, "condition")) {
    return(list(findings = if (!stops_simgrid(found)) refusal_finding(route, hosts)))
  }
  examined <- list(route = route, findings = findings(
    crosstraffic_finding(route, effective, is_example), window_finding(route, effective)
  ))
  if (stops_simgrid(found)) {
    return(examined)
  }
  time_s <- attempt(one_way_times(platform, config, hosts, CHECKED_SIZES, keeps_overheads = TRUE))
  if (!inherits(time_s, "condition")) {
    examined$times <- data.frame(size_bytes = CHECKED_SIZES, time_s)
  } else if (!has_fault(found)) {
    examined$findings <- findings(examined$findings, refusal_finding(time_s, hosts))
  }
  examined
}
