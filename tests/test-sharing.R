# Jumbo runs inside SimGrid on networks whose sharing is known, and the export must share alike.

# Four nodes of 1 GB/s. `zones` is the XML that joins them.
shared_network <- function(zones, order = c(1:4, 1:2)) {
  folder <- planted_platform()
  file <- file.path(folder, "platform.xml")
  lines <- readLines(file)
  writeLines(c(lines[seq_len(match("</config>", lines))], zones, "</platform>"), file)
  writeLines(paste0("node-", order), file.path(folder, "hostfile"))
  folder
}

cluster <- function(id, radical, extra = "") {
  sprintf(paste(
    '<cluster id="%s" prefix="node-" suffix="" radical="%s" speed="1Gf" bw="1GBps" lat="0.5us"',
    'loopback_bw="8GBps" loopback_lat="0.1us" router_id="%s-router" %s/>'
  ), id, radical, id, extra)
}

two_switches <- function(policy, rate, latency) {
  c(
    '<zone id="all" routing="Full">', cluster("left", "1-2"), cluster("right", "3-4"),
    sprintf('<link id="trunk" bandwidth="%s" latency="%s"', rate, latency),
    sprintf('  sharing_policy="%s"/>', policy),
    '<zoneRoute src="left" dst="right" gw_src="left-router" gw_dst="right-router">',
    sprintf('<link_ctn id="trunk"%s/>', if (policy == "SHARED") "" else ' direction="UP"'),
    "</zoneRoute></zone>"
  )
}

calibrated <- function(truth) {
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

test_that("a limiter and a loopback come back, and wrong sharing is called bad", {
  truth <- shared_network(cluster("all", "1-4", 'limiter_link="1.5GBps"'))
  export <- calibrated(truth)
  expect_match(export$said, "no interference")
  expect_match(export$said, "Two elephants split 50/50")
  rows <- read_result(export$folder, "jumbo-summary.csv")
  expect_equal(rows$subject_share[rows$test == "pairs"], 0.5, tolerance = 1e-3)
  expect_same_rates(export$folder, truth, list(c(1, 2, 2, 1), c(1, 2, 1, 3, 4, 4)))
  expect_match(succeed(smpi_zoo("validate", export$folder))$stdout, "Verdict: good")
  # The truth is plain SMPI, whose small messages share a link where the runtime's take turns.
  # Its default collectives are unsafe, so the export has others.
  patterns <- read_result(export$folder, "validation-patterns.csv")
  is_collective <- smpizoo:::PATTERN_KINDS[patterns$pattern] == "collective"
  expect_lt(max(abs(patterns$plain_error[!is_collective])), 0.05)

  narrowed <- shared_network(cluster("all", "1-4", 'sharing_policy="SHARED"'))
  duplex <- calibrated(shared_network(cluster("all", "1-4")))$folder
  judged <- smpi_zoo("validate", duplex, "--platform", file.path(narrowed, "platform.xml"))
  expect_identical(judged$status, 1L)
  expect_match(judged$stdout, "the link used in both directions from \\S+ to \\S+ is off")
})

test_that("a trunk is found whatever the order of the hosts", {
  truths <- list(
    shared_network(two_switches("SHARED", "400MBps", "0"), c(3, 1, 2, 4, 3, 1)),
    # Ranks in blocks, as launchers place them by default.
    shared_network(two_switches("SPLITDUPLEX", "1.5GBps", "0.5us"), c(1, 1, 2, 2, 3, 4))
  )
  for (truth in truths) {
    export <- calibrated(truth)
    expect_match(export$said, "a trunk of")
    expect_same_rates(export$folder, truth, list(c(1, 2, 3, 4), c(1, 3, 2, 4), c(1, 3, 4, 2)))
    mouse <- function(folder) simulated_rates(folder, c("node-1", "node-4"), 8)
    expect_equal(mouse(export$folder), mouse(truth), tolerance = 0.05)
  }
})

test_that("a backbone comes back, and 64 nodes of 16 ranks run an allreduce", {
  truth <- shared_network(cluster("all", "1-4", 'bb_bw="1.4GBps" bb_lat="0"'))
  export <- calibrated(truth)
  expect_match(export$said, "share a backbone")
  expect_same_rates(export$folder, truth, list(c(1, 2), c(1, 3, 4, 2)))

  scaled <- succeed(smpi_zoo("fit", export$folder, "--nodes", 64, "--ranks-per-node", 16))
  expect_match(scaled$stderr, "extrapolated: 64 nodes from 4 measured: all share the backbone")
  expect_match(scaled$stdout, "smpirun -np 1024 ")
  hosts <- readLines(file.path(export$folder, "hostfile"))
  expect_identical(rle(hosts)$lengths, rep(16L, 64))
  summed <- simulate_on(export$folder, c(compile("flows.c", "smpicc"), 1000, 0, 1023), 1024)
  expect_gt(as.numeric(succeed(summed)$stdout), 1e-6)
})

test_that("a node that sends slowly and one that receives slowly are told apart", {
  rates <- list(up = c(1, 0.5, 1, 1), down = c(1, 1, 0.3, 1))
  pairs <- subset(expand.grid(from = 1:4, to = 1:4), from != to)
  truth <- shared_network(c(
    '<zone id="all" routing="Full">', sprintf('<host id="node-%d" speed="1Gf"/>', 1:4),
    sprintf(
      '<link id="%s%d" bandwidth="%gGBps" latency="0.5us"/>', rep(names(rates), each = 4), 1:4,
      unlist(rates)
    ),
    sprintf(paste0(
      '<route src="node-%1$d" dst="node-%2$d" symmetrical="NO">',
      '<link_ctn id="up%1$d"/><link_ctn id="down%2$d"/></route>'
    ), pairs$from, pairs$to), "</zone>"
  ))
  export <- calibrated(truth)$folder
  uneven <- smpizoo::read_model(export)$sharing$uneven_nodes
  expect_identical(paste(uneven$host, uneven$direction), c("node-2 out", "node-3 in"))
  expect_same_rates(export, truth, list(c(1, 2, 2, 1), c(1, 3, 3, 4), c(4, 1, 2, 3)))
})

test_alone("on the shaped testbed, elephants split the link and mice meet their queue", {
  for (budget_s in c(6, 18)) { # a disturbed run earns a second, longer one
    campaign <- testbed_campaign(c("--rate", "200mbit"), c("--only", "jumbo", "--budget", budget_s))
    rows <- read_result(campaign, "jumbo-summary.csv")
    pairs <- rows[rows$test == "pairs", ]
    misses <- abs(c(pairs$loaded / goodput(200) - 1, pairs$subject_share - 0.5))
    if (max(misses) < 0.05) break
  }
  expect_lt(max(misses), 0.05)
  expect_gt(rows$loaded[rows$test == "elephant" & rows$traffic == "mice"], 1e-3)
  expect_gte(sum(rows$test == "cats"), 4)
})

test_alone("--busy-cores keeps threads computing, and the campaign records them", {
  campaign <- scratch()
  launcher <- processx::process$new("timeout", c(
    "60", "mpiexec.mpich", "-n", "2", "smpi-zoo-bench", "-o", campaign, "--only", "speed",
    "--budget", "1", "--busy-cores", "3"
  ))
  while (launcher$is_alive() && !file.exists(file.path(campaign, "speed.csv"))) Sys.sleep(0.01)
  ranks <- Filter(
    function(child) ps::ps_name(child) == "smpi-zoo-bench",
    ps::ps_children(launcher$as_ps_handle(), recursive = TRUE)
  )
  expect_identical(diff(range(vapply(ranks, ps::ps_num_threads, 1L))), 3L)
  launcher$wait()
  expect_identical(read.dcf(file.path(campaign, "speed.meta"))[[1, "Busy-Cores"]], "3")
})
