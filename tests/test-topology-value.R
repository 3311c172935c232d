# A topology of any shape can be built, written and simulated.

# Three leaves of three nodes: the middle switch joins the other two, by trunks of different rates.
three_switches <- function() {
  evalq(envir = new.env(parent = asNamespace("smpizoo")), {
    hosts <- sprintf("node<%d>", 1:9)
    switches <- rep(c("left", "middle", "right"), each = 3)
    new_topology(new_hosts(hosts, 1e9, 1), rbind(
      new_links(paste0(hosts, "/link"), "link", hosts, switches, 1e8, 1e-6),
      new_links("west", "trunk", "left", "middle", 6e7, 10e-6),
      new_links("east", "trunk", "middle", "right", 4e7, 20e-6, back_bytes_per_s = 2e7)
    ))
  })
}

NEUTRAL <- c(
  "smpi/bw-factor" = "0:1", "smpi/lat-factor" = "0:1", "network/TCP-gamma" = "0",
  "network/crosstraffic" = "0"
)

test_that("three switches and nine nodes give each route its latency", {
  platform <- smpizoo:::new_platform(three_switches(), NEUTRAL)
  one_way_s <- function(...) {
    plan <- data.frame(operation = "pingpong", size_bytes = 0)
    smpizoo:::replay_zoo(platform, platform$topology$hosts$name[c(...)], plan)
  }
  expect_equal(one_way_s(1, 2) * 1e6, 2 + 16 / 100, tolerance = 1e-3)
  expect_equal(one_way_s(3, 4) * 1e6, 12 + 16 / 60, tolerance = 1e-3)
  expect_equal(one_way_s(1, 9) * 1e6, 32 + (16 / 40 + 16 / 20) / 2, tolerance = 1e-3)
})

test_that("their written file reads back, and shares each link as the graph says", {
  topology <- three_switches()
  topology$hosts$name <- gsub("[<>]", "", topology$hosts$name)
  topology$links$from <- gsub("[<>]", "", topology$links$from)
  folder <- dirname(scratch())
  smpizoo:::write_simgrid(smpizoo:::new_platform(topology, NEUTRAL), folder)
  read <- smpizoo:::file_platform(file.path(folder, "platform.xml"))
  expect_identical(read$topology$hosts$name, paste0("node", 1:9))
  expect_identical(read$config, NEUTRAL)
  rates <- function(...) simulated_rates(folder, paste0("node", c(...))) / 1e6
  expect_equal(rates(1, 2, 4, 5, 7, 8), c(100, 100, 100), tolerance = 0.01)
  expect_equal(rates(1, 4, 2, 5), c(30, 30), tolerance = 0.01)
  expect_equal(rates(4, 7, 8, 5), c(40, 20), tolerance = 0.01)
})
