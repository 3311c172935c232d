# A topology is a graph of any size. Hosts and switches are its vertices, and each edge holds one
# link or more:
#   hosts   name, flops_per_s, cores
#   links   a row for each link of each edge: see new_links()
# Any end of an edge that is no host is a switch. An edge from a host to itself is its inside.
# A topology that came from a SimGrid file has only the hosts' names, and `zones`, its XML.
# A machine's (platform_machine.R) adds `findings`, and perhaps a `shape`, the `overheads` of its
# node types, `config` that it needs, or a node's `limits` that its links lack.

LINK_POLICIES <- c("SPLITDUPLEX", "SHARED", "FATPIPE")

# `bytes_per_s` holds from `from` to `to`, and `back_bytes_per_s` the other way: NA if that way does
# not cross the link. Rows of one `id` are one link, which several edges then share.
new_links <- function(id, role, from, to, bytes_per_s, latency_s = 0, policy = "SPLITDUPLEX",
                      back_bytes_per_s = bytes_per_s, is_measured = TRUE) {
  data.frame(id, role, from, to, bytes_per_s, back_bytes_per_s, latency_s, policy, is_measured)
}

new_hosts <- function(name, flops_per_s, cores) data.frame(name, flops_per_s, cores)

new_topology <- function(hosts, links) {
  stopifnot(
    !anyDuplicated(hosts$name), links$policy %in% LINK_POLICIES, links$bytes_per_s > 0,
    links$latency_s >= 0
  )
  list(hosts = hosts, links = links)
}

given_topology <- function(host_names, zones) {
  list(hosts = data.frame(name = as.character(host_names)), zones = zones)
}

topology_switches <- function(topology) {
  setdiff(c(topology$links$from, topology$links$to), topology$hosts$name)
}

# A hostfile gives colons and spaces a meaning, and smpirun passes the names through a shell.
simgrid_host_names <- function(hosts) {
  distinct <- unique(hosts)
  make.unique(gsub("[^A-Za-z0-9._-]", "_", distinct, useBytes = TRUE), "_")[match(hosts, distinct)]
}
