# Stalls, changes of rate and bursts, planted in known curves.

found_in <- function(campaign) {
  findings <- fit_campaign(campaign)$findings
  paste(finding_codes(findings), vapply(findings, `[[`, "", "gravity"))
}

# `slow` gives the factor on each sample's time from its size and its place in the run, from 0 to 1.
slowed_campaign <- function(slow, ...) {
  campaign <- planted_campaign(count = 500, noise = 0.05, outliers = 0.005, ...)
  zoo <- campaign$zoo
  campaign$zoo$duration_s <- zoo$duration_s * slow(zoo$size_bytes, zoo$start_s / max(zoo$start_s))
  campaign
}

test_that("a link's change of rate is a fault wherever it lies, and the whole machine's a doubt", {
  for (span in list(c(0.8, 1), c(0.3, 0.6))) {
    link <- function(size, at) 1 + (size > 1e4 & at >= span[1] & at <= span[2])
    expect_identical(found_in(slowed_campaign(link)), "rate_changed fault")
  }
  expect_identical(found_in(slowed_campaign(\(size, at) 1 + (at > 0.5))), "rate_changed doubt")
})

test_that("a slower processor excuses only the part of a large message that it works on", {
  gravity <- function(busy_share) {
    rate_change_findings(list(
      hosts = c("a", "b"), processor = list(between = list(busy_share = busy_share)),
      steadiness = list(rate_change = list(ratio = 2, small_ratio = 1.4))
    ))[[1]]$gravity
  }
  expect_identical(c(gravity(0.05), gravity(1)), c("fault", "doubt"))
})

test_that("noise and a second mode pass for a change of rate once in a hundred runs at most", {
  curve <- planted_curves()$pingpong
  withr::local_seed(1)
  alarms <- vapply(1:100, function(seed) {
    observed <- planted_observations(curve, 400, 0.3, 0.02, seed)
    observed$time_s <- observed$time_s * sample(2, 400, TRUE)
    observed$start_s <- stats::runif(400)
    !is.null(find_rate_change(observed, curve))
  }, TRUE)
  expect_lte(sum(alarms), 1)
})

test_that("stalls are judged by the time that they take, and one accident is not", {
  zoo <- data.frame(operation = "pingpong", size_bytes = 1, duration_s = rep(1e-4, 10000))
  judged <- function(stalls_s) {
    zoo$duration_s[seq_along(stalls_s)] <- 1e-4 + stalls_s
    found <- stall_findings(timed_stalls(zoo, new_curve(0, 5e-5, 0)))
    unlist(lapply(found, `[`, c("code", "gravity", "slowdown")), use.names = FALSE)
  }
  expect_identical(judged(rep(0.2, 11)), c("network_stalls", "fault", "3"))
  expect_identical(judged(rep(0.2, 3)), c("network_stalls", "doubt", "1.4"))
  expect_identical(judged(rep(0.004, 501)), c("processor_stalls", "doubt", "3"))
  expect_null(judged(c(60, 0.04, 0.04)))
})

test_that("a few samples that ride a burst at random still give a slow link's rate", {
  rate <- 6e5
  for (seed in 1:20) {
    withr::local_seed(seed)
    size_bytes <- sort(c(draw_sizes(70, c(1, 1e5)), draw_sizes(4, c(1.5e5, 3e5))))
    free_bytes <- 16000 * (stats::runif(74) < 0.4)
    time_s <- disturb(1e-5 + pmax(size_bytes + 80 - free_bytes, 0) / rate, 0.01, 0)
    curve <- segment_curve(data.frame(size_bytes, time_s))$curve
    expect_equal(1e9 / curve_time(curve, 1e9) / rate, 1, tolerance = 0.15)
  }
})

test_that("a bucket holds what lone messages gained, where longer ones lose some of it again", {
  curve <- data.frame(
    from_bytes = c(0, 16000), intercept_s = c(1e-5, -6e-5), slope_s_per_byte = c(0, 1e-8)
  )
  tested <- function(bytes) {
    burst_bytes(list(
      hosts = c("a", "b"), range_bytes = c(1, 1e7), curves = list(pingpong = curve),
      bursts = list(bytes = bytes)
    ))
  }
  expect_equal(tested(7000), 16000, tolerance = 0.01)
  expect_identical(tested(20000), 20000)
  expect_null(tested(0))
})

test_that("a bucket is found whole though the samples below it waited for those before them", {
  curve <- new_curve(c(0, 1400, 16000), c(1e-5, 0, -1.1e-3), c(0, 1.5e-8, 8e-8))
  expect_equal(curve_burst_bytes(curve, c(1, 1e7)), 13875, tolerance = 0.01)
})
