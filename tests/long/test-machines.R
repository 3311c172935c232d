# Every way to describe a machine, judged by what SimGrid makes of the platform.

test_that("a fat tree, a dragonfly and a torus are SimGrid's own zones", {
  node <- function(numbers) paste0("node-", numbers)
  tree <- fit_machine("--fat-tree", "4x8", "--oversubscription", 4)
  expect_match(readLines(file.path(tree, "platform.xml")), 'topology="FAT_TREE"', all = FALSE)
  rates <- simulated_rates(tree, node(c(flow_ends(1:8, 9:16), 17, 18))) / 1e6
  expect_equal(rates, c(rep(25, 8), 100), tolerance = 0.01)
  torus <- fit_machine("--torus", "4x4")
  expect_equal(relative_latencies(torus, node(c(1, 2, 5, 15))), c(1, 4), tolerance = 0.01)
  dragonfly <- fit_machine("--dragonfly", "2x1x2x2")
  expect_equal(simulated_rates(dragonfly, node(c(1, 5, 3, 7))), c(5e7, 5e7), tolerance = 0.01)
})

test_that("the measured trunk becomes the uplinks of the topology that the job recorded", {
  campaign <- released("campaign")
  recorded <- c(
    "SwitchName=a Nodes=node[1-2,5-6]", "SwitchName=b Nodes=node[3-4,7-8]",
    "SwitchName=c Nodes=node9", "SwitchName=top Switches=a,b,c"
  )
  writeLines(recorded, file.path(campaign, "slurm-topology.txt"))
  folder <- fit_machine(input = campaign)
  expect_match(attr(folder, "said")$stdout, "uplink, level 1 +2 .*MB/s \\(.*\\), measured")
  rates <- simulated_rates(folder, paste0("node", c(5, 7, 6, 8, 1, 2)))
  expect_equal(rates / goodput(c(100, 100, 400)), c(1, 1, 1), tolerance = 0.1)
  model <- smpizoo::read_model(folder)
  expect_no_error(ggplot2::ggplot_build(
    smpizoo:::plot_tree(smpizoo:::model_topology(model))
  ))
  with_lines <- function(...) {
    switches <- smpizoo:::read_slurm_topology(written_file("topology.conf", ...))
    smpizoo:::with_machine(model, list(source = "topology.conf", switches = switches))
  }
  expect_error(with_lines("SwitchName=a Nodes=node[1-3]"), "node4 is under no switch")
  denied <- smpizoo:::model_topology(with_lines("SwitchName=a Nodes=node[1-9]"))$findings
  expect_identical(smpizoo:::finding_codes(denied), "trunk_denied")
})

test_that("a measured hop keeps its latency, with or without a topology", {
  model <- smpizoo::read_model(fit_machine())
  model$hosts <- c("a", "b", "c", "d")
  mice <- data.frame(host = c("b", "c", "d"), one_way_s = c(2, 2.6, 2.6) * 1e-6)
  model$sharing <- list(
    flow_bytes_per_s = 1e8, elephant_bytes = 1e6, mice = mice, hop = smpizoo:::find_hop(mice, "a"),
    nodes = data.frame(host = model$hosts, bytes_per_s = 1e8)
  )
  folder <- scratch()
  smpizoo::export_platform(model, folder)
  expect_equal(relative_latencies(folder, c("a", "b", "d", "c")), c(1, 1))
  expect_equal(1e6 / simulated_rates(folder, c("b", "d"), 1), 2.6, tolerance = 0.05)
})

test_that("a machine that cannot be is refused before anything is written", {
  mistakes <- list(
    "two machines" = c("--torus", "4x4", "--fat-tree", "4x4"),
    "must be a whole number" = c("--fat-tree", "4x6", "--oversubscription", 4),
    "more than the limit" = c("--torus", "100x100x100")
  )
  for (cause in names(mistakes)) {
    folder <- scratch()
    expect_refusal(smpi_zoo("fit", network_table(), "-o", folder, mistakes[[cause]]), cause, 2L)
    expect_false(dir.exists(folder))
  }
})

test_that("the runtime gives a kind its own curve, and adds a hop's latency", {
  sizes <- 2^(0:22)
  # A step above the threshold, which no overhead of the plain file can express.
  slow_s <- 9e-6 + sizes / 2.5e7 + 3e-3 * (sizes >= 2^17)
  slow <- written_file("slow.csv", "size (B),time (s)", sprintf("%.0f,%.9g", sizes, slow_s))
  conf <- written_file("topology.conf", FOUR_RACKS)
  folder <- fit_machine("--topology", conf, "--kinds", paste0("'n[05-08]=", slow, "'"))
  one_way_s <- function(...) runtime_one_way_s(folder, c(...), sizes)
  expect_lt(max(abs(one_way_s("n05", "n06") / slow_s - 1)), 0.02)
  expect_lt(max(abs(one_way_s("n01", "n05") / (slow_s - 3.5e-6) - 1)), 0.02)
  near_s <- one_way_s("n01", "n02")
  expect_lt(max(abs(near_s / (2e-6 + sizes / 1e8) - 1)), 0.02)
  expect_equal(1e6 * (one_way_s("n01", "n17") - near_s)[1:10], rep(2, 10), tolerance = 0.01)
})

test_that("a graph written as zones shares every sort of link as the plain graph does", {
  inside <- asNamespace("smpizoo")
  hosts <- sprintf("n%d", 1:80)
  switches <- rep(c("left", "right"), each = 40)
  own <- function(role, rows, ...) {
    inside$new_links(paste0(hosts, "/", role)[rows], role, hosts[rows], switches[rows], ...)
  }
  topology <- inside$new_topology(inside$new_hosts(hosts, 1e9, 2), rbind(
    own("link", 1:70, 1e8), own("link", 71:80, 1e8, back_bytes_per_s = 3e7),
    own("limiter", 1:20, 1.5e8, 0, "SHARED"), own("flow-cap", 21:40, 6e7, 0, "FATPIPE"),
    inside$new_links("backbone", "backbone", hosts[41:50], "right", 8e7, 0, "SHARED", NA),
    inside$new_links("trunk", "trunk", "left", "right", 9e7)
  ))
  folder <- dirname(scratch())
  neutral <- c(
    "smpi/bw-factor" = "0:1", "smpi/lat-factor" = "0:1", "network/crosstraffic" = "0"
  )
  inside$write_simgrid(inside$new_platform(topology, neutral), folder)
  expect_match(readLines(file.path(folder, "platform.xml")), "<cluster", all = FALSE)
  flows <- c(1, 2, 3, 1, 21, 22, 23, 4, 41, 51, 42, 52, 71, 53, 54, 72, 5, 55, 6, 56)
  rates <- simulated_rates(folder, hosts[flows]) / 1e6
  expect_equal(rates, c(75, 75, 60, 60, 40, 40, 100, 30, 45, 45), tolerance = 0.01)
})
