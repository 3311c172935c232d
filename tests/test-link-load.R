# Each link has one account, whatever the number of ranks and the size of the messages.

RATE <- 1e8
PATTERNS <- c(
  "shift", "halo", "bisection", "transpose", "incast", "outcast", "all", "random", "mixed",
  "hotspot"
)

# Two switches with a trunk of twice a link's rate. A message costs nothing but its bytes.
wired <- function(nodes, ...) {
  hosts <- paste0("n", seq_len(nodes))
  switches <- rep(c("west", "east"), each = nodes / 2)
  links <- rbind(
    smpizoo:::new_links(paste0(hosts, "/link"), "link", hosts, switches, RATE, 0),
    smpizoo:::new_links("trunk", "trunk", "west", "east", 2 * RATE, 0),
    smpizoo:::new_links(paste0(hosts, "/loopback"), "loopback", hosts, hosts, 1e13, 0, "FATPIPE")
  )
  free <- planted_line(c(0, 0, 0))
  path <- function(name, ns) {
    planted_path(name, list(
      pingpong = planted_line(c(0, 0.01, ns)), send = free, isend = free, recv = free
    ))
  }
  platform <- planted_runtime(curves = path("between", 1e9 / RATE), inside = path("inside", 0), ...)
  platform$topology <- smpizoo:::new_topology(smpizoo:::new_hosts(hosts, 1e9, 64), links)
  platform$mechanisms$link$between.bytes_per_s <- RATE
  without(platform, "latency")
}

traffic_s <- function(platform, pattern, sizes, per_node, ...) {
  placement <- rep(platform$topology$hosts$name, each = per_node)
  as.numeric(simulated_lines(platform, placement, "traffic.c", c(pattern, format(sizes)), ...))
}

test_that("with the shortcut and without, ten patterns on 64 ranks take the same time", {
  model <- smpizoo::read_model(released("campaign"))
  expect_null(smpizoo:::shortcut_mechanism(model))
  model$queues$staggered_gain <- NULL
  quick <- smpizoo:::campaign_platform(model, 16, 4)
  exact <- without(quick, "shortcut")
  ratios <- vapply(PATTERNS, function(pattern) {
    time_s <- function(platform) traffic_s(platform, pattern, c(4e3, 1e5, 2e6), 4)
    time_s(quick) / time_s(exact)
  }, numeric(3))
  expect_lt(max(abs(ratios - 1)), 0.05)
  expect_gt(max(abs(ratios - 1)), 0)
})

test_that("flows share the links as SimGrid's own do", {
  platform <- wired(16)
  platform$mechanisms$curves$between.synchronous_from_bytes <- 0
  platform$mechanisms$inside$inside.synchronous_from_bytes <- 0
  plain <- smpizoo:::new_platform(platform$topology, c(
    smpizoo:::NEUTRAL_CONFIG, "network/weight-S" = "0"
  ))
  for (pattern in c("transpose", "random", "hotspot")) {
    ratio <- traffic_s(platform, pattern, 1e6, 2) / traffic_s(plain, pattern, 1e6, 2)
    expect_equal(ratio, 1, tolerance = 0.01, label = pattern)
  }
})

test_that("frames and flows together fill a link and never beat it, on few ranks and on many", {
  sizes <- c(1000, 4000, 1e5)
  for (per_node in c(2, 32)) {
    platform <- wired(2, shortcut = list(shortcut.tolerance = 0.01))
    bytes <- 3 * per_node^2 * sizes
    rates <- bytes / traffic_s(platform, "all", sizes, per_node) / RATE
    expect_true(all(rates <= 1 & rates > 0.99), label = toString(rates))
  }
  # Ranks 0 and 1 get frames from all, and 11 ranks send flows through the same link.
  bytes <- 3 * (2 * 16 * 1000 + 11 * 4000)
  expect_equal(bytes / traffic_s(wired(2), "hotspot", 4000, 16) / RATE, 1, tolerance = 0.04)
})

test_that("a token bucket passes its bytes once, and no more", {
  shaped <- wired(2, bursts = list(bursts.bytes = 2e4))
  for (size in c(1000, 4000)) {
    ahead_bytes <- 3 * 16 * size - RATE * traffic_s(shaped, "all", size, 4)
    expect_lte(ahead_bytes, 2e4)
  }
})

test_that("the NIC's limits hold for a direction, for a connection, and for both directions", {
  lone_s <- function(...) {
    platform <- wired(2)
    platform$topology$limits <- list(...)
    traffic_s(platform, "bisection", 1e6, 1) / 3
  }
  expect_equal(lone_s(nic_bytes_per_s = RATE / 3) / (3e6 / RATE), 1, tolerance = 0.001)
  expect_equal(lone_s(flow_bytes_per_s = RATE / 4) / (4e6 / RATE), 1, tolerance = 0.001)
  expect_equal(lone_s(duplex_bytes_per_s = RATE) / (2e6 / RATE), 1, tolerance = 0.001)
})
