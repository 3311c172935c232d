# Gathers what one run of SimGrid consists of: its options, its platform and two of its hosts.

# Flags say nothing of the links that they will meet.
example_topology <- function() {
  given_topology(c("node-1", "node-2"), paste(
    '<cluster id="example" prefix="node-" suffix="" radical="1-2"',
    'speed="1Gf" bw="10Gbps" lat="5us"/>'
  ))
}

script_findings <- function(run, platform, hostfile) {
  unread <- c(if (is.null(platform)) run$platform, if (is.null(hostfile)) run$hostfile)
  c(
    if (length(run$cut_line)) finding("cut_command", "fault", line = run$cut_line),
    if (length(run$unknown)) finding("unknown_words", "doubt", text = run$unknown, line = run$line),
    if (length(unread)) finding("unread_files", "doubt", text = unread, line = run$line)
  )
}

# A burst vouches only for the table beside it. An export's flags lie in their platform's folder.
declared_burst <- function(settings, read, path) {
  beside <- file.path(dirname(path), "platform.xml")
  if (is.null(read) && basename(path) == "cfg-flags.txt" && file.exists(beside)) {
    read <- read_simgrid(beside)
  }
  tables <- settings$value[portable_name(settings$name) == "smpi/bw-factor"]
  if (all(tables %in% read$config)) read$burst_bytes
}

unknown_host_finding <- function(topology, hostfile) {
  ranks <- hostfile_ranks(hostfile)
  rank <- match(FALSE, ranks$host %in% topology$hosts$name)
  if (!is.na(rank)) {
    host <- ranks$host[rank]
    finding("unknown_host", "fault", text = host, file = hostfile, line = ranks$line[rank])
  }
}

with_file <- function(settings, file) cbind(settings, file = rep(file, nrow(settings)))

# `given_platform` and `given_hostfile` win over those that the run names. `read` is NULL without a
# platform, and `is_chosen` tells that the user named the two hosts, or has no others.
gather_subject <- function(run, path, given_platform, given_hostfile) {
  own_platform <- if (!isTRUE(is_library(run$platform))) named_file(run$platform, dirname(path))
  platform <- given_platform %||% own_platform
  if (is.null(platform) && !is.null(given_hostfile)) refuse_usage("--hostfile needs a platform")
  hostfile <- given_hostfile %||% named_file(run$hostfile, dirname(path))
  found <- script_findings(run, platform, hostfile)
  read <- if (!is.null(platform)) read_simgrid(platform)
  topology <- if (is.null(read)) example_topology() else given_topology(read$hosts, read$zones)
  unknown <- if (!is.null(hostfile)) unknown_host_finding(topology, hostfile)
  # A script's hostfile need not fit another platform than the script's.
  is_own <- length(own_platform) && normalizePath(own_platform) == normalizePath(platform)
  if (is_own || !is.null(given_hostfile)) found <- c(found, unknown)
  if (length(unknown)) hostfile <- NULL
  offered <- offered_hosts(new_platform(topology), platform %||% path, hostfile)
  settings <- with_file(run$settings, path)
  if (!is.null(read)) settings <- rbind(settings, with_file(read$settings, platform))
  list(
    line = run$line, settings = settings, read = read, topology = topology,
    burst_bytes = declared_burst(settings, read, path), hosts = rep_len(unique(offered), 2),
    is_chosen = !identical(offered, read$hosts) || !is.null(hostfile) || length(offered) == 2,
    findings = found
  )
}
