# A campaign's calibration on a wider machine, judged by what SimGrid makes of the platform.

test_that("four leaves of 16 nodes share their uplinks 4:1, and a hop adds its latency", {
  folder <- fit_machine("--topology", written_file("topology.conf", FOUR_RACKS))
  hosts <- readLines(file.path(folder, "hostfile"))
  expect_identical(hosts, sprintf("n%02d", 1:64))
  expect_match(attr(folder, "said")$stdout, "400 MB/s \\(4:1\\), from LinkSpeed +1 us, assumed")
  rates <- simulated_rates(folder, hosts[c(flow_ends(1:16, 17:32), 33:64)]) / 1e6
  expect_equal(rates, rep(c(25, 100), each = 16), tolerance = 0.01)
  expect_equal(relative_latencies(folder, hosts[c(1, 2, 3, 17)]), c(1, 2), tolerance = 0.01)
})

test_that("zones of hosts give the routes of the plain graph, and stay small", {
  conf <- written_file(
    "topology.conf", "SwitchName=a Nodes=n[001-120],oak,elm", "SwitchName=b Nodes=m[1-9000]",
    "SwitchName=c Nodes=ash", "SwitchName=d Switches=a,b", "SwitchName=e Switches=d,c"
  )
  folder <- fit_machine("--topology", conf, "--oversubscription", "61:1")
  expect_lt(nchar(smpizoo:::read_simgrid(file.path(folder, "platform.xml"))$zones), 1e4)
  routes <- c("n001", "n002", "n003", "n120", "oak", "n050", "n004", "m9000", "m1", "ash")
  latencies <- relative_latencies(folder, routes, c(rep(1e8, 4), 1e8 / 61))
  expect_equal(latencies, c(1, 1, 1, 2, 2.5), tolerance = 0.01)
  rates <- simulated_rates(folder, flow_ends(c("n001", "n010", "n100", "elm"), paste0("m", 1:4)))
  expect_equal(rates, rep(5e7, 4), tolerance = 0.01)
})

test_that("each kind of node follows its own campaign, also after model.json", {
  slow <- fit_machine(input = network_table(2.5e7, 9e-6))
  conf <- written_file("topology.conf", FOUR_RACKS)
  folder <- fit_machine("--topology", conf, "--kinds", paste0("'n[05-08,64]=", slow, "'"))
  expect_match(attr(folder, "said")$stderr, "assumed between two node types")
  again <- scratch()
  smpizoo::export_platform(smpizoo::read_model(folder), again)
  routes <- sprintf("n%02d", c(1, 2, 5, 6, 3, 7))
  expect_equal(simulated_rates(again, routes) / 1e6, c(100, 25, 25), tolerance = 0.01)
  expect_equal(1e6 / simulated_rates(again, routes, 1), c(2, 9, 5.5), tolerance = 0.04)
})

test_that("someone's platform keeps its hosts and proportions, and gets the measured route", {
  theirs <- written_file(
    "theirs.xml", "<?xml version='1.0'?>", '<platform version="4.1">',
    '<cluster id="c" prefix="oak" suffix=".lab" radical="7,1-5" speed="3Gf" bw="10Gbps" lat="0s"',
    '  bb_bw="20Gbps"/></platform>'
  )
  folder <- fit_machine("--topology", theirs)
  hosts <- readLines(file.path(folder, "hostfile"))
  expect_identical(hosts, sprintf("oak%d.lab", c(7, 1:5)))
  expect_equal(simulated_rates(folder, hosts), rep(2e8 / 3, 3), tolerance = 0.01)
  expect_equal(1e6 / simulated_rates(folder, hosts[1:2], 1), 2, tolerance = 0.06)
  peers <- written_file(
    "peers.xml", '<platform version="4.1"><zone id="z" routing="Vivaldi">',
    sprintf('<peer id="p%d" coordinates="%d 0 0" speed="1f"/>', 1:2, 1:2),
    "</zone></platform>"
  )
  expect_error(smpizoo:::read_machine(peers), "latencies from coordinates")
  apart <- written_file(
    "apart.xml", '<platform version="4.1"><zone id="z" routing="Full">',
    sprintf('<host id="h%d" speed="1f"/>', 1:2), "</zone></platform>"
  )
  refused <- smpi_zoo("fit", network_table(), "-o", scratch(), "--topology", apart)
  expect_refusal(refused, "cannot send from h1 to h2")
})
