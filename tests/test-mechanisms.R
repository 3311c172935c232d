# Each mechanism is planted in the runtime, does there what it says, and comes back from a campaign
# that is measured inside SimGrid.

delayedAssign("busy_model", recovered_model(BUSY, 2.2))
delayedAssign("shaped_model", recovered_model(SHAPED, 30))

step_us <- function(...) 1e6 * simulated_step_s(...)

test_that("a node's inside has its own curves and threshold, which come back", {
  inside <- c("left", "left")
  expect_equal(step_us(BUSY, "pingpong", 1000, hosts = inside), 0.8, tolerance = 0.005)
  expect_equal(
    step_us(without(BUSY, "inside"), "pingpong", 1000, hosts = inside),
    11, tolerance = 0.005
  )
  found <- busy_model$inside
  expect_identical(found$synchronous_from_bytes, 4000)
  expect_equal(
    curve_us(found$pingpong, c(10, 1000, 1e5)),
    c(0.503, 0.8, 13), tolerance = 0.01
  )
  expect_equal(curve_us(found$send, c(10, 1000)), c(0.201, 0.3), tolerance = 0.02)
  expect_equal(curve_us(found$recv, c(10, 1000)), c(0.151, 0.25), tolerance = 0.02)
})

test_that("a longer route adds its latency: once to a small message, thrice to a handshake", {
  longer <- BUSY
  longer$topology$links$latency_s[1] <- 12e-6
  added_us <- function(bytes) step_us(longer, "pingpong", bytes) - step_us(BUSY, "pingpong", bytes)
  expect_equal(added_us(1), 10, tolerance = 0.001)
  expect_equal(added_us(1e6), 30, tolerance = 0.001)
  found <- smpizoo:::model_mechanisms(recovered_model(longer, 0.3, "20kB"))
  expect_equal(curve_us(found$curves$between.pingpong, 0), 20, tolerance = 0.005)
  expect_equal(1e6 * found$latency$latency.measured_s, 20 - 8 - 4, tolerance = 0.005)
})

test_that("a large transfer waits for its receiver to enter MPI, and who is needed comes back", {
  expect_equal(step_us(BUSY, "absent", 1e5, 0.01), 10000 + 140, tolerance = 0.002)
  expect_lt(step_us(without(BUSY, "handshake"), "absent", 1e5, 0.01), 160)
  expect_identical(busy_model$handshake$between, list(needs_receiver = TRUE, needs_sender = TRUE))
  expect_identical(
    busy_model$handshake$inside,
    list(needs_receiver = TRUE, needs_sender = FALSE)
  )
  unplanted <- recovered_model(without(without(BUSY, "handshake"), "processor"), 0.5, "300kB")
  expect_null(smpizoo:::model_mechanisms(unplanted)$handshake)
})

test_that("sends overlap their receives, directions take turns, and both come back", {
  expect_equal(step_us(BUSY, "stream", 1000), 6.5, tolerance = 0.005)
  expect_equal(step_us(BUSY, "exchange", 1000), 16.2, tolerance = 0.005)
  expect_equal(step_us(BUSY, "exchange", 1e6), 1560, tolerance = 0.02)
  expect_equal(step_us(without(BUSY, "processor"), "exchange", 1e6), 1050, tolerance = 0.02)
  found <- busy_model$processor$between
  expect_equal(
    curve_us(busy_model$curves$send, 10) + curve_us(busy_model$curves$recv, 10),
    12, tolerance = 0.01
  )
  expect_equal(curve_us(found$exchange, c(10, 1000)), c(15, 16.2), tolerance = 0.02)
  expect_equal(curve_us(found$exchange, 2e5), 360, tolerance = 0.05)
  expect_equal(curve_us(found$next_send, c(10, 1000)), c(6, 6.5), tolerance = 0.01)
  expect_identical(found$busy_share, 1)
  expect_lt(shaped_model$processor$between$busy_share, 0.02)
})

test_that("a buffered send works no longer than it was measured to last", {
  buffered <- BUSY
  buffered$mechanisms$curves$between.send <- planted_line(c(0, 8, 0.5), c(16000, 30, 0.2))
  expect_equal(step_us(buffered, "absent", 1e6), 230, tolerance = 0.02)
})

test_that("freshly written bytes are slower, by what comes back", {
  expect_equal(step_us(BUSY, "pingpong", 2e5), 240, tolerance = 0.005)
  expect_equal(step_us(BUSY, "fresh", 2e5), 340, tolerance = 0.005)
  found <- busy_model$freshness$between
  expect_equal(curve_us(found$fresh, 2e5) - curve_us(found$clean, 2e5), 100, tolerance = 0.03)
  expect_null(busy_model$freshness$inside$fresh)
})

test_that("a mouse waits in an elephant's queue, whose depth and staggering come back", {
  hosts <- rep(c("left", "right"), 2)
  expect_equal(step_us(SHAPED, "mouse", 1e6, hosts = hosts), 2000 + 20, tolerance = 0.005)
  expect_equal(
    step_us(without(SHAPED, "queues"), "mouse", 1e6, hosts = hosts),
    20, tolerance = 0.01
  )
  found <- smpizoo:::model_mechanisms(shaped_model)$queues
  expect_equal(found$queues.depth_bytes, 5e4, tolerance = 0.25)
  expect_identical(found$between.queues.hold_handshakes, 1)
  expect_null(smpizoo:::model_mechanisms(busy_model)$queues)
})

BUFFERED <- SHAPED
BUFFERED$mechanisms$curves$between.send <- planted_line(c(0, 5, 0), c(16000, 30, 1))

buffered_with_correction <- function(operation, algorithm, factor) {
  platform <- BUFFERED
  platform$mechanisms$collectives$collectives.choices <- data.frame(
    operation,
    nodes = 2, ranks_per_node = 1, from_bytes = 0, algorithm, factor, growth = 0
  )
  platform
}

test_that("buffered exchanges slip out of step and stay so, at a chance that comes back", {
  slipping <- BUFFERED
  slipping$mechanisms$queues$queues.slip_chance <- 1 / 4
  expect_equal(step_us(BUFFERED, "exchange", 2e5), 8000, tolerance = 0.01)
  # Of the 20 timed exchanges three are in step. The others take turns, but for a bucket.
  staggered_us <- 2 * (2e5 - 16000) / 25
  expect_equal(
    step_us(slipping, "exchange", 2e5), (3 * 8000 + 17 * staggered_us) / 20,
    tolerance = 0.04
  )
  # The chained exchanges are then the only ones of their size, so each series starts afresh.
  found <- smpizoo:::model_mechanisms(recovered_model(slipping, 30, "200kB"))$queues
  expect_identical(found$queues.slip_chance, 1 / 4)
  expect_null(shaped_model$queues$slip_chance)
})

test_that("a collective whose correction holds the slip does not slip as well", {
  slipped <- function(factor) {
    platform <- buffered_with_correction("alltoall", "pairwise", factor)
    times_s <- vapply(0:1, function(chance) {
      platform$mechanisms$queues$queues.slip_chance <- chance
      words <- list("alltoall", 2e5, 10)
      as.numeric(simulated_lines(platform, c("left", "right"), "link_traffic.c", words))
    }, 1)
    times_s[2] / times_s[1]
  }
  expect_gt(slipped(1), 1.5)
  expect_equal(slipped(1.6), 1, tolerance = 0.01)
})

test_that("a late rank staggers a collective, unless its correction holds that already", {
  over_wire <- function(factor) {
    platform <- buffered_with_correction("allreduce", "doubling", factor)
    simulated_step_s(platform, "late", 1e6, 1e-3) / (1e6 / 25e6)
  }
  expect_equal(over_wire(1), 2, tolerance = 0.05)
  expect_equal(over_wire(1.6), 1.6, tolerance = 0.05)
})

test_that("a lone message passes in a burst and a stream does not; rate and bucket come back", {
  expect_equal(step_us(SHAPED, "absent", 4000), 5, tolerance = 0.01)
  expect_equal(step_us(SHAPED, "stream", 4000), 160, tolerance = 0.005)
  expect_equal(smpizoo:::burst_bytes(shaped_model), 16000, tolerance = 0.1)
  expect_equal(smpizoo:::nominal_link(shaped_model)$bandwidth_bytes_per_s, 25e6, tolerance = 0.01)
  expect_null(smpizoo:::burst_bytes(busy_model))
})

test_that("a replayed test of the bucket owes nothing for the tests before it", {
  drained_s <- function(size_bytes) {
    samples <- data.frame(test = "drained", size_bytes, away_s = 0, path = "between")
    smpizoo:::replay_costs(SHAPED, c("left", "right"), samples)
  }
  sizes <- seq(4000, 7000, 500)
  in_series_s <- drained_s(sizes)
  expect_equal(in_series_s / rev(drained_s(rev(sizes))), rep(1, length(sizes)), tolerance = 0.01)
  # The timed message is the third: the bucket holds three of 5 kB, and not three of 7 kB.
  expect_equal(in_series_s[sizes == 5000] / in_series_s[1], 1, tolerance = 0.1)
  expect_gt(in_series_s[sizes == 7000], 5 * in_series_s[1])
})

test_that("a collective's correction does not load the link with bytes that a bucket passes", {
  corrected <- SHAPED
  model <- full_node_model(planted_algorithms(list("bcast", 0, "binomial"), factor = 2))
  corrected$mechanisms$collectives <- smpizoo:::collectives_mechanism(model)
  expect_equal(step_us(corrected, "broadcast", 4000), 160, tolerance = 0.005)
  lone_us <- step_us(SHAPED, "pingpong", 1e6)
  expect_equal(step_us(corrected, "broadcast", 1e6) / lone_us, 2, tolerance = 0.02)
})

test_that("a collective's replay drains a full bucket, as its real series of calls does", {
  cells <- data.frame(operation = "gather", nodes = 2, ranks_per_node = 1, size_bytes = 8000)
  notice_s <- 3e-5
  platform <- replace(SHAPED, "burst_bytes", 16000)
  replayed_s <- smpizoo:::replay_fullnode(platform, data.frame(cells, notice_s))
  # The bucket refills between two calls, and the longest rest is a quarter of a call.
  expect_gt(replayed_s, 0.75 * 8000 / 25e6 - 2 * notice_s)
  expect_lt(replayed_s, 8000 / 25e6)
})

test_that("noise has its planted spread, and the seed decides the draws", {
  probabilities <- smpizoo:::NOISE_PROBABILITIES
  noisy <- function(seed) {
    BUSY$mechanisms$noise <- list(
      noise.seed = seed, between.noise.pingpong = data.frame(
        from_bytes = 0, probability = probabilities, ratio = stats::qlnorm(probabilities, 0, 0.1)
      )
    )
    plan <- data.frame(operation = "pingpong", size_bytes = rep(1e5, 600))
    smpizoo:::replay_zoo(BUSY, c("left", "right"), plan)
  }
  times <- noisy(1)
  expect_equal(stats::sd(log(times)) / 0.1, 1, tolerance = 0.1)
  expect_identical(noisy(1), times)
  expect_lt(abs(stats::cor(noisy(2), times)), 0.15)
})

# The cheapest of many runs is the one that nothing disturbed. `make benchmark` has the exact cost.
test_that("a real burst between two calls counts as computing, and SMPI's own timer does not", {
  timed_us <- function(platform, seconds) {
    min(replicate(3, step_us(platform, "pingpong", 0, seconds, c("left", "left"), character())))
  }
  own_us <- timed_us(BUSY, 0) - 0.5
  expect_equal(timed_us(BUSY, 20e-6), 20.5, tolerance = 0.05)
  plain <- without(BUSY, "computing")
  plain$config[["smpi/cpu-threshold"]] <- "0"
  expect_lt(own_us, (timed_us(plain, 0) - 0.5) / 2)
})
