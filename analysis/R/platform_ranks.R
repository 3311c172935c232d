# Which of a platform's hosts stand for the measured ranks.

# The lines of the hostfile, or of one that lies beside the platform; else all of its hosts.
offered_hosts <- function(platform, path, hostfile) {
  known <- platform_hosts(platform)
  if (!length(known)) refuse("%s has no host", path)
  beside <- file.path(dirname(path), "hostfile")
  if (is.null(hostfile) && isTRUE(file.size(beside) > 0) && all(read_hostfile(beside) %in% known)) {
    hostfile <- beside
  }
  offered <- if (is.null(hostfile)) known else read_hostfile(hostfile)
  if (!length(offered)) refuse("%s names no host", hostfile)
  if (!all(offered %in% known)) {
    unknown <- excerpt(setdiff(offered, known)[1])
    refuse("%s names the unknown host '%s': %s has none", hostfile, unknown, path)
  }
  offered
}

# The platform's host for each measured rank. The measured names serve if the platform has them;
# else the offered hosts stand in for them in order.
replay_hosts <- function(model, platform, path, hostfile) {
  measured <- simgrid_host_names(model$hosts)
  if (is.null(hostfile) && all(measured %in% platform_hosts(platform))) {
    return(measured)
  }
  offered <- unique(offered_hosts(platform, path, hostfile))
  hosts <- offered[match(measured, unique(measured))]
  if (anyNA(hosts[1:2])) refuse("%s has one host, and the campaign was measured between two", path)
  hosts
}
