# What must hold of any network that `simulate` is asked for.

test_that("on any campaign, shape and size, no traffic beats a link, and worse is never faster", {
  withr::local_seed(19)
  campaigns <- what_if_campaigns()
  cases <- what_if_cases()
  Map(expect_physical, list(campaigns), cases$campaign, cases$shape)
})

test_that("two full nodes under one leaf take the time that they take without a topology", {
  limited <- smpizoo::read_model(released("campaign", 2))
  limited$sharing$duplex_gain <- 1.3
  for (model in list(smpizoo::read_model(ATHENA), limited)) {
    timed <- function(shape) {
      traffic_s(
        with_shape(model, shape, 2), list(nodes = 2, ranks_per_node = 8),
        "bisect", 500000, 4, "exchange", 500000, 4, "pingpong", 500000, 2, "pingpong", 8, 10
      )
    }
    own_s <- timed("none")
    for (shape in c("fat-tree", "dragonfly", "torus", "slurm", "platform")) {
      expect_lt(max(abs(timed(shape) / own_s - 1)), 0.1, label = shape)
    }
  }
})

test_that("a bandwidth is the rate of a node's link, for all its ranks and for one", {
  request <- list(nodes = 2, ranks_per_node = 28, changes = changes_of(bandwidth = "10Gbit/s"))
  words <- list("bisect", 500000, 10, "pingpong", 4e6, 1, "alltoall", 50000, 1)
  times_s <- do.call(traffic_s, c(list(smpizoo::read_model(ATHENA), request), words))
  wire_s <- c(28 * 500000 * 10, 2 * 4e6, 28^2 * 50000) / 1.25e9
  expect_equal(times_s[1:2] / wire_s[1:2], c(1, 1), tolerance = 0.05)
  expect_gte(times_s[3], wire_s[3])
})

test_that("a correction below 1 lets no collective beat a link", {
  # These algorithms send no byte twice over a link, so they have none to spare.
  model <- full_node_model(planted_algorithms(
    list("alltoall", 0, "pairwise"), list("allgather", 0, "ring"),
    list("bcast", 0, "two-level-binomial"), list("allreduce", 0, "two-level-doubling"),
    factor = 0.3
  ))
  blocks <- c(alltoall = 4 * 4, allgather = 4, bcast = 1, allreduce = 1)
  cases <- expand.grid(operation = names(blocks), size = c(1000, 200000), stringsAsFactors = FALSE)
  words <- as.list(rbind(cases$operation, as.integer(cases$size), 3))
  for (rate in c(1e10, 1e8)) {
    changes <- if (rate != PLANTED_RATES$nic_bytes_per_s) list(bandwidth = list(value = rate))
    request <- list(nodes = 2, ranks_per_node = 4, changes = changes)
    times_s <- do.call(traffic_s, c(list(model, request), words))
    link_s <- 3 * blocks[cases$operation] * cases$size / rate
    for (i in seq_along(link_s)) {
      expect_gte(times_s[i], link_s[[i]], label = paste(cases$operation[i], cases$size[i], rate))
    }
  }
})

test_that("a bandwidth and a latency hold for the links of a file too", {
  model <- smpizoo::read_model(released("example"))
  file <- smpizoo:::platform_file(file.path(ROOT, "tests", "untidy", "fast.xml"))
  changes <- changes_of(bandwidth = "1Gbit/s", latency = "100us")
  times_s <- traffic_s(
    model, list(nodes = 2, file = file, changes = changes), "pingpong", 1e6, 10, "pingpong", 1, 10
  )
  free_bytes <- smpizoo:::burst_bytes(model)
  expect_gte(times_s[1], 20 * (1e6 - free_bytes) / 125e6)
  expect_equal(times_s[2] / (20 * 100e-6), 1, tolerance = 0.05)
})

test_that("tables give a platform that loads beyond 64 nodes, on one switch or on Slurm's tree", {
  tree <- file.path(ROOT, "tests", "untidy", "topology80.conf")
  model <- smpizoo::read_model(ATHENA)
  machine <- smpizoo:::with_machine(model, smpizoo:::read_machine(tree))
  two_s <- traffic_s(model, list(nodes = 2), "pingpong", 1e6, 1)
  expect_equal(traffic_s(model, list(nodes = 65), "pingpong", 1e6, 1) / two_s, 1, tolerance = 0.01)
  expect_equal(traffic_s(machine, list(nodes = 2), "pingpong", 1e6, 1) / two_s, 1, tolerance = 0.01)
})

test_that("every link of a very long route counts", {
  hosts <- c("first", "last")
  ends <- c(hosts[1], sprintf("switch/%d", 1:99), hosts[2])
  rates <- c(rep(1e9, 99), 1e7)
  links <- smpizoo:::new_links(paste0("link", 1:100), "link", ends[-101], ends[-1], rates, 1e-8)
  platform <- smpizoo:::campaign_platform(table_model(1e9))
  platform$topology <- smpizoo:::new_topology(smpizoo:::new_hosts(hosts, 1e9, 1), links)
  time_s <- simulated_lines(platform, hosts, "link_traffic.c", list("bisect", 1e6, 1))
  expect_equal(as.numeric(time_s) / 0.1, 1, tolerance = 0.01)
})
