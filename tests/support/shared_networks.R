# Networks whose sharing is known, for jumbo to measure inside SimGrid.

# Four nodes of 1 GB/s. `zones` is the XML that joins them.
shared_network <- function(zones, order = c(1:4, 1:2)) {
  folder <- planted_platform()
  file <- file.path(folder, "platform.xml")
  lines <- readLines(file)
  writeLines(c(lines[seq_len(match("</config>", lines))], zones, "</platform>"), file)
  writeLines(paste0("node-", order), file.path(folder, "hostfile"))
  folder
}

planted_cluster <- function(id, radical, extra = "") {
  sprintf(paste(
    '<cluster id="%s" prefix="node-" suffix="" radical="%s" speed="1Gf" bw="1GBps" lat="0.5us"',
    'loopback_bw="8GBps" loopback_lat="0.1us" router_id="%s-router" %s/>'
  ), id, radical, id, extra)
}

two_switches <- function(policy, rate, latency) {
  c(
    '<zone id="all" routing="Full">',
    planted_cluster("left", "1-2"), planted_cluster("right", "3-4"),
    sprintf('<link id="trunk" bandwidth="%s" latency="%s"', rate, latency),
    sprintf('  sharing_policy="%s"/>', policy),
    '<zoneRoute src="left" dst="right" gw_src="left-router" gw_dst="right-router">',
    sprintf('<link_ctn id="trunk"%s/>', if (policy == "SHARED") "" else ' direction="UP"'),
    "</zoneRoute></zone>"
  )
}

calibrated_sharing <- function(truth) {
  campaign <- simulated_campaign(truth, 4, only = "zoo,jumbo", ranks = 6)
  list(folder = campaign, said = succeed(smpi_zoo("fit", campaign, "--verbose"))$stdout)
}

# Each of `flows` gives the nodes' numbers for flows that run at once.
expect_same_rates <- function(export, truth, flows) {
  for (nodes in flows) {
    hosts <- paste0("node-", nodes)
    expect_equal(simulated_rates(export, hosts), simulated_rates(truth, hosts), tolerance = 0.04)
  }
}
