test_that("a change of the network is read as people type it", {
  change <- function(text, quantity = "bandwidth") unlist(parse_network_change(text, quantity))
  expect_equal(change("2x"), c(factor = 2))
  expect_equal(change("X0.5", "latency"), c(factor = 0.5))
  expect_equal(change("2.5 us", "latency"), c(value = 2.5e-6))
  for (text in c("10Gbit/s", "10gbit", "10 Gbps", "10Gb/s", "1.25GB/s", "1250MBps", "1e10bit")) {
    expect_equal(change(text), c(value = 1.25e9), label = text)
  }
  for (text in c("2", "0x", "-1x", "fast", "", "2us", "1e999x", "10GB")) {
    expect_error(change(text), "takes a factor such as", class = "smpizoo_usage_error")
  }
})

test_that("a worse network changes the links alone, and a better one the costs too", {
  platform <- campaign_platform(fit_model(example_campaign()))
  is_between <- platform$topology$links$from != platform$topology$links$to
  ratio <- function(changed, field) {
    changed$topology$links[[field]] / platform$topology$links[[field]]
  }
  worse <- change_network(platform, c(latency = 3, bandwidth = 0.5))
  added_s <- worse$topology$links$latency_s - platform$topology$links$latency_s
  one_way_s <- curve_time(platform$mechanisms$curves$between.pingpong, 0)
  expect_equal(added_s, ifelse(is_between, one_way_s, 0))
  expect_equal(ratio(worse, "bytes_per_s"), ifelse(is_between, 0.5, 1))
  expect_equal(worse$mechanisms, platform$mechanisms)
  better <- change_network(platform, c(latency = 0.5, bandwidth = 2))
  sends <- function(platform) curve_time(platform$mechanisms$curves$between.send, c(0, 1e4, 1e6))
  expect_equal(sends(better) / sends(platform), rep(0.5, 3))
  expect_equal(ratio(better, "bytes_per_s"), ifelse(is_between, 2, 1))
})

test_that("traced ranks keep their nodes, or are placed as asked, on as many as they need", {
  model <- fit_model(example_campaign())
  placed <- function(traced, ...) scenario(model, list(traced = traced, ...))$placement
  expect_identical(placed(c("right", "left")), c("right", "left"))
  expect_identical(placed(c("x", "y", "x")), c("left", "right", "left"))
  expect_identical(placed(rep("a", 4), ranks_per_node = 2), rep(c("left", "right"), each = 2))
  expect_identical(placed(rep("a", 4), nodes = 4), c("left", "right", "node-3", "node-4"))
  expect_error(placed(rep("a", 4), nodes = 1, ranks_per_node = 3), "too few for 4 ranks")
})

test_that("the load keeps its totals, however the ranks' points fall", {
  withr::local_seed(1)
  for (trial in 1:20) {
    load <- bind_rows(lapply(0:2, function(rank) {
      edges_s <- round(sort(stats::runif(sample(2:300, 1), 0, 5)), 9)
      count <- length(edges_s) - 1
      data.frame(
        rank, from_s = edges_s[1:count], to_s = edges_s[-1], messages = stats::rpois(count, 5),
        bytes = stats::rexp(count), collective_bytes = 0, mpi_s = diff(edges_s) / 2
      )
    }))
    steps <- spy_load(load)
    expect_equal(sum(steps$bytes_per_s) * 2 * steps$time_s[1], sum(load$bytes))
    expect_true(all(steps$mpi_share <= 0.5 + 1e-9))
  }
})

test_that("sizes fall into the campaign's regimes, and those outside its range are named", {
  sizes <- data.frame(
    smallest_bytes = c(0, 5000, 2e6), largest_bytes = c(0, 5000, 2e6), messages = c(7, 3, 2),
    bytes = c(0, 15000, 4e6), duration_s = c(1, 1, 2)
  )
  expect_identical(spy_regimes(sizes)$messages, c(7, 3, 2))
  model <- list(regimes = list(mice = list(from_bytes = 1), elephants = list(from_bytes = 8000)))
  expect_identical(spy_regimes(sizes, model)$messages, c(10, 2))
  expect_null(unmeasured_sizes(sizes, c(1, 2e6)))
  expect_match(
    say_findings(unmeasured_sizes(sizes, c(1, 1e6))), "up to 2 MB .* up to 2 messages, 50.0%"
  )
  expect_match(
    say_findings(unmeasured_sizes(sizes, c(64, 2e6))), "down to 0 B .* up to 7 messages"
  )
})

test_that("messages match receives in the order of posting, not of completion", {
  events <- data.frame(
    rank = c(0, 0, 0, 0, 1, 1, 1, 1),
    action = c(
      "send", "cancelled", "send", "send", "post-receive", "post-receive", "receive", "receive"
    ),
    request = c(1, 1, 0, 0, 1, 2, 2, 1), peer = c(1, 1, 1, 1, -1, -1, 0, 0), tag = 0,
    communicator = 0, call = "MPI_Send", bytes = c(5, 5, 10, 20, 0, 0, 20, 10),
    start_ns = 1:8 * 1e9,
    end_ns = 1:8 * 1e9
  )
  events$container <- events$rank
  links <- spy_links(events)
  expect_identical(links$size_bytes, c(10, 20))
  expect_identical(links$end_s, c(8, 7))
})
