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

changed_platform <- function(model, latency, bandwidth) {
  changes <- list(latency = list(factor = latency), bandwidth = list(factor = bandwidth))
  campaign_platform(what_if(model, changes, network_figures(model)))
}

test_that("a worse network changes the links alone, and a better one the costs too", {
  model <- fit_model(example_campaign())
  platform <- campaign_platform(model)
  is_between <- platform$topology$links$from != platform$topology$links$to
  ratio <- function(changed, field) {
    (changed$topology$links[[field]] / platform$topology$links[[field]])[is_between]
  }
  worse <- changed_platform(model, 3, 0.5)
  added_s <- worse$topology$links$latency_s - platform$topology$links$latency_s
  expect_equal(added_s / smallest_message_s(model), as.numeric(is_between))
  expect_equal(ratio(worse, "bytes_per_s"), c(0.5, 0.5))
  expect_equal(worse$mechanisms$curves, platform$mechanisms$curves)
  better <- changed_platform(model, 0.5, 2)
  sends <- function(platform) curve_time(platform$mechanisms$curves$between.send, c(0, 1e4, 1e6))
  expect_equal(sends(better) / sends(platform), rep(0.5, 3))
  expect_equal(ratio(better, "bytes_per_s"), c(2, 2))
  expect_equal(better$mechanisms$inside$inside.send, model$curves$send)
})

test_that("a table's flat piece of large messages follows the bandwidth, not the latency", {
  curve <- new_curve(c(0, 1e5), c(1e-6, 1e-3), 0)
  times <- function(...) curve_time(faster_curve(curve, c(...), 1e-6), c(0, 1e6)) / c(1e-6, 1e-3)
  expect_equal(times(latency = 0.5, bandwidth = 1), c(0.5, 1), tolerance = 0.01)
  expect_equal(times(latency = 1, bandwidth = 2), c(1, 0.5), tolerance = 0.01)
})

test_that("a file's node links get the rate that is asked for, and its loopbacks stay", {
  zones <- paste(
    '<zone id="z" routing="Full"><host id="a" speed="1Gf"/><host id="b" speed="2Gf" core="4"/>',
    '<link id="a" bandwidth="8Gbps" latency="1us"/><link id="b" bandwidth="3GBps" latency="1us"/>',
    '<link id="core" bandwidth="4GiBps"/><link id="loop" bandwidth="9GBps" latency="1ns"/>',
    '<route src="a" dst="b"><link_ctn id="a"/><link_ctn id="core"/><link_ctn id="b"/></route>',
    '<route src="a" dst="a"><link_ctn id="loop"/></route></zone>'
  )
  expect_equal(node_link_rate(zones), 2e9)
  expect_equal(zone_hosts(zones, c("b", "a")), new_hosts(c("b", "a"), c(2e9, 1e9), c(4, 1)))
  scale_links(document <- zones_document(zones), c(latency = 3, bandwidth = 0.25, caps = 1), 5e8)
  attribute <- function(name) xml2::xml_attr(xml_all(document, "//link"), name)
  expect_equal(simgrid_quantity(attribute("bandwidth")), c(5e8, 5e8, 2^30, 9e9))
  expect_identical(attribute("latency"), c("3us", "3us", NA, "1ns"))
})

test_that("traced ranks keep their nodes, or are placed as asked, on as many as they need", {
  model <- fit_model(example_campaign())
  placed <- function(traced, ...) scenario(model, list(traced = traced, ...))$placement
  expect_identical(placed(c("right", "left")), c("right", "left"))
  expect_identical(placed(c("x", "y", "x")), c("left", "right", "left"))
  expect_identical(placed(rep("a", 4), ranks_per_node = 2), rep(c("left", "right"), each = 2))
  expect_identical(placed(rep("a", 4), nodes = 4), c("left", "right", "node-3", "node-4"))
  expect_error(placed(rep("a", 4), nodes = 1, ranks_per_node = 3), "too few for 4 ranks")
  expect_identical(rle(placed(rep("a", 6), nodes = 4))$lengths, c(2L, 1L, 2L, 1L))
  expect_error(placed(rep("a", 4), nodes = 256), "has 4 ranks, and cannot fill --nodes 256")
  expect_error(placed(rep("a", 4), nodes = 4, ranks_per_node = 2), "cannot fill")
})
