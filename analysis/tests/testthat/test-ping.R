expect_within <- function(found, planted, share = 0.1) expect_lt(abs(found / planted - 1), share)

test_that("planted bursts, timeout, buffer and overhead modes come back within 10%", {
  senders <- list(
    list(),
    list(buffer_bytes = 1448, timeout_s = 0.042, envelope_bytes = 13, on_tcp = FALSE),
    list(buffer_bytes = 8900, timeout_s = 5e-4, held_s = 3e-7, flush_s = 2.5e-6, copy_s = 4e-8),
    list(latency_s = 6e-5, flush_s = 2e-5, held_s = 2e-6, copy_s = 3e-7, stall_share = 0.002)
  )
  for (seed in seq_along(senders)) {
    campaign <- do.call(planted_ping, c(senders[[seed]], seed = seed))
    truth <- attr(campaign, "truth")
    ping <- analyse_ping(campaign)
    found <- ping$findings
    expect_within(found$triggers$timeout_s$value, truth$timeout_s)
    expect_within(found$triggers$buffer_bytes$value, truth$buffer_bytes)
    expect_within(found$sends$aggregated_s$value, truth$held_s)
    expect_within(found$sends$flush_s$value, truth$flush_s)
    expect_within(found$receives$copy_s$value, truth$copy_s)
    expect_within(found$receives$os_s$value, truth$latency_s)
    series <- campaign[["ping-series"]]
    series$packets <- tabulate(attr(campaign, "packets")$series)
    grid <- series[series$kind == "grid", ]
    planted <- aggregate(packets ~ sleep_latencies + size_bytes, grid, sum)
    expect_lt(max(abs(ping$summary$bursts / planted$packets - 1)), 0.1)
    expect_true(all(is.na(ping$summary$packets)))
    expect_match(say_trigger(found), "a buffer of .* is full, or until a timer of")
  }
})

test_that("a timer without a buffer, and no aggregation at all, are told apart", {
  timed <- analyse_ping(planted_ping(buffer_bytes = 1e9, timeout_s = 2e-3))$findings
  expect_within(timed$triggers$timeout_s$value, 2e-3)
  expect_false(is_known(timed$triggers$buffer_bytes))
  direct <- analyse_ping(planted_ping(buffer_bytes = 0))
  expect_match(say_trigger(direct$findings), "^Nothing: each message leaves at once")
  expect_equal(direct$summary$bursts, direct$summary$messages)
})

test_that("cheap sends are no aggregation without a timer, a buffer or fewer packets", {
  # Every tenth send pays for the nine before it, whatever their size and however long they waited.
  orders <- expand.grid(kind = "grid", size_bytes = c(2, 8, 32), sleep_latencies = rep(0, 8))
  queued <- planted_ping(
    buffer_bytes = 1e7, envelope_bytes = 1e6 - 32, on_tcp = FALSE,
    orders = cbind(orders, messages = 250)
  )
  with_count <- function(campaign, packets) {
    campaign$metadata$ping[["Packets-Per-Mouse"]] <- packets
    analyse_ping(campaign)
  }
  unknown <- analyse_ping(queued)
  expect_match(say_trigger(unknown$findings), "^Unknown: sends cost unevenly [(]90")
  expect_equal(unknown$summary$bursts, unknown$summary$messages)
  expect_match(say_trigger(with_count(queued, "2.016")$findings), "^Nothing: sends cost unevenly")
  expect_match(say_trigger(with_count(queued, "0.1")$findings), "^The sender holds mice back")
  expect_false(with_count(planted_ping(rounds = 1), "1")$findings$triggers$aggregates)
})

test_that("a stalled receiver is a scheduling quantum, and no aggregation", {
  stalled <- analyse_ping(planted_ping(buffer_bytes = 0, stall_share = 0.005, os_s = 8e-8))
  expect_equal(stalled$summary$bursts, stalled$summary$messages)
  expect_within(stalled$findings$receives$quantum_s$value, 4e-3)
  calm <- analyse_ping(planted_ping(buffer_bytes = 0))
  expect_false(is_known(calm$findings$receives$quantum_s))
})

test_that("the tail and the independence of receives come back", {
  orders <- data.frame(kind = "grid", size_bytes = 2, sleep_latencies = rep(300, 60))
  orders$messages <- 256
  receives <- function(campaign) analyse_ping(campaign)$findings$receives
  for (index in c(1.5, 4)) {
    campaign <- planted_ping(buffer_bytes = 0, tail_index = index, orders = orders)
    found <- receives(campaign)
    expect_within(found$tail_index$value, index, 0.15)
    expect_identical(say_independence(found$correlation), "look independent")
  }
  campaign$ping$recv_end_s <- campaign$ping$recv_end_s + 1e-5 * (1 + sin(seq_len(256 * 60) / 9))
  expect_identical(say_independence(receives(campaign)$correlation), "depend on each other")
})

test_that("any clock offset and drift come back within their bounds, which are tight", {
  for (seed in 1:8) {
    set.seed(seed)
    planted <- list(offset_s = stats::runif(1, -50, 50), drift = stats::runif(1, -1e-4, 1e-4))
    campaign <- do.call(planted_ping, c(planted, rounds = 1, seed = seed))
    samples <- ping_samples(campaign)
    middle_s <- mean(range(campaign[["ping-exchanges"]]$send_start_s))
    clock <- samples$clock
    expect_lt(abs(clock$offset_s - planted$offset_s - planted$drift * middle_s), clock$bound_s)
    expect_lt(abs(clock$drift - planted$drift), clock$drift_bound)
    expect_lt(clock$bound_s, 2e-5)
    latency <- describe_latency(mark_overheads(mark_bursts(samples)))
    expect_within(latency$one_way_s$value, 8.7e-6, 0.15)
  }
})

test_that("a clock that is steered during the run is followed series by series", {
  campaign <- planted_ping(buffer_bytes = 0, rounds = 1)
  steer <- function(table, columns) {
    table[columns] <- table[columns] + 1e-4 * (table$series > 12)
    table
  }
  campaign$ping <- steer(campaign$ping, c("recv_start_s", "recv_end_s"))
  campaign[["ping-exchanges"]] <- steer(
    campaign[["ping-exchanges"]], c("peer_recv_end_s", "peer_send_start_s")
  )
  ping <- analyse_ping(campaign)
  expect_match(say_clock(ping$findings), "does not run steadily")
  expect_lt(max(abs(ping$summary$one_way_s / 1e-5 - 1)), 0.15)
})

test_that("overheads are compared across sizes and with the zoo's", {
  campaign <- planted_ping(buffer_bytes = 0, rounds = 6)
  campaign$metadata$zoo <- list("Timer-Cost-Seconds" = "0")
  with_zoo <- function(send_s) {
    campaign$zoo <- data.frame(
      operation = factor("send", OPERATIONS), size_bytes = c(2, 200, 2000),
      start_s = seq(1, max(campaign$ping$send_end_s), length.out = 600),
      duration_s = send_s * jitter_of(600)
    )
    analyse_ping(campaign)$findings
  }
  expect_match(say_dependence(with_zoo(6e-6)), "hardly change from the small.*agree with the zoo")
  apart <- with_zoo(3e-6)
  expect_within(apart$ratios$against_zoo$send$ratio, 2)
  expect_match(say_dependence(apart), "and differ from the zoo")
  is_large <- campaign$ping$size_bytes == 2000
  campaign$ping$send_end_s <- campaign$ping$send_end_s + 3e-6 * is_large
  expect_within(with_zoo(6e-6)$ratios$by_size$send$ratio, 1.5)
})

test_that("every answer has a sentence and a figure, however little was measured", {
  one <- data.frame(kind = "grid", size_bytes = 70000, sleep_latencies = 0, messages = 3)
  for (campaign in list(planted_ping(rounds = 1), planted_ping(orders = one))) {
    answers <- ping_answers(campaign)
    expect_length(answers, 7)
    for (answer in answers) {
      expect_no_match(answer$sentence, "NA|NaN|Inf")
      if (!is.null(answer$figure)) expect_no_warning(ggplot2::ggplot_build(answer$figure))
    }
  }
  expect_null(ping_answers(list(zoo = data.frame())))
})

test_that("tables that do not match are refused, but for a series that a kill left unlisted", {
  campaign <- planted_ping(rounds = 1)
  killed <- campaign
  killed[["ping-series"]] <- campaign[["ping-series"]][1:20, ]
  expect_identical(analyse_ping(killed)$findings$series, 20L)
  campaign$ping <- campaign$ping[-5, ]
  expect_error(analyse_ping(campaign), "ping.csv is cut or garbled: series 1 has")
})
