# More networks whose sharing is known, in SimGrid and on the testbed.

test_that("a backbone comes back, and 64 nodes of 16 ranks run an allreduce", {
  truth <- shared_network(planted_cluster("all", "1-4", 'bb_bw="1.4GBps" bb_lat="0"'))
  export <- calibrated_sharing(truth)
  expect_match(export$said, "share a backbone")
  expect_same_rates(export$folder, truth, list(c(1, 2), c(1, 3, 4, 2)))

  scaled <- succeed(smpi_zoo("fit", export$folder, "--nodes", 64, "--ranks-per-node", 16))
  expect_match(scaled$stderr, "extrapolated: 64 nodes, calibrated with 4: all share the backbone")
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
  export <- calibrated_sharing(truth)$folder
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

test_that("a trunk is found whatever the order of the hosts", {
  truths <- list(
    shared_network(two_switches("SHARED", "400MBps", "0"), c(3, 1, 2, 4, 3, 1)),
    # Ranks in blocks, as launchers place them by default.
    shared_network(two_switches("SPLITDUPLEX", "1.5GBps", "0.5us"), c(1, 1, 2, 2, 3, 4))
  )
  for (truth in truths) {
    export <- calibrated_sharing(truth)
    expect_match(export$said, "a trunk of")
    expect_same_rates(export$folder, truth, list(c(1, 2, 3, 4), c(1, 3, 2, 4), c(1, 3, 4, 2)))
    mouse <- function(folder) simulated_rates(folder, c("node-1", "node-4"), 8)
    expect_equal(mouse(export$folder), mouse(truth), tolerance = 0.05)
  }
})

test_that("a limiter and a loopback come back, and wrong sharing is called bad", {
  truth <- shared_network(planted_cluster("all", "1-4", 'limiter_link="1.5GBps"'))
  export <- calibrated_sharing(truth)
  expect_match(export$said, "no interference")
  expect_match(export$said, "Two elephants split 50/50")
  rows <- read_result(export$folder, "jumbo-summary.csv")
  expect_equal(rows$subject_share[rows$test == "pairs"], 0.5, tolerance = 1e-3)
  expect_same_rates(export$folder, truth, list(c(1, 2, 2, 1), c(1, 2, 1, 3, 4, 4)))
  # The truth keeps SMPI's default collectives, which no library has, and which are never exported.
  said <- succeed(smpi_zoo("validate", export$folder))$stdout
  expect_match(said, "no algorithm explains MPI_.*Verdict: usable")
  validation <- smpizoo::read_validation(export$folder)
  expect_setequal(c(validation$flows$verdict, validation$errors$verdict), "good")
  lines <- readLines(file.path(export$folder, "platform.xml"))
  names <- paste(names(smpizoo:::SAFE_ALGORITHMS), collapse = "|")
  alike <- file.path(export$folder, "alike.xml")
  writeLines(grep(sprintf('id="smpi/(%s)"', names), lines, value = TRUE, invert = TRUE), alike)
  patterns <- smpizoo::validate(smpizoo::read_campaign(export$folder), platform = alike)$patterns
  expect_lt(max(abs(patterns$error)), 0.05)

  narrowed <- shared_network(planted_cluster("all", "1-4", 'sharing_policy="SHARED"'))
  duplex <- calibrated_sharing(shared_network(planted_cluster("all", "1-4")))$folder
  judged <- smpi_zoo("validate", duplex, "--platform", file.path(narrowed, "platform.xml"))
  expect_identical(judged$status, 1L)
  expect_match(judged$stdout, "the link used in both directions from \\S+ to \\S+ is off")
})
