JUMP <- planted_curve(c(0, 2, 1), c(3000, 9, 2))

segmented <- function(observed, ...) segment_curve(observed, list(...))$curve

test_that("a planted campaign gives its curves back, and no piece more", {
  model <- fit_model(planted_campaign())
  for (operation in OPERATIONS) {
    truth <- planted_curves()[[operation]]
    expect_lt(largest_gap(model$curves[[operation]], truth), 1e-6)
    expect_identical(nrow(model$curves[[operation]]), nrow(truth))
  }
})

test_that("5% of noise and 1% of outliers cost at most 2% and one piece", {
  truth <- planted_curves()$pingpong
  for (seed in 1:10) {
    curve <- segmented(planted_observations(truth, 6000, 0.05, 0.01, seed))
    expect_lt(largest_gap(curve, truth), 0.02)
    expect_lte(nrow(curve), nrow(truth) + 1)
  }
})

test_that("noise alone starts no piece, in few samples or in many", {
  line <- planted_curve(c(0, 2, 1))
  for (count in c(100, 1000, 50000)) {
    for (noise in c(0.01, 0.2)) {
      expect_identical(nrow(segmented(planted_observations(line, count, noise, 0.01))), 1L)
    }
  }
})

test_that("three slow samples side by side are outliers, not a piece", {
  observed <- planted_observations(JUMP, 5000, 0.01)
  observed$time_s[4000:4002] <- 1.35 * observed$time_s[4000:4002]
  fitted <- segment_curve(observed)
  expect_identical(nrow(fitted$curve), 2L)
  expect_false(any(fitted$kept[4000:4002]))
})

test_that("a jump down, a bend without a jump and a step of 5% are all found", {
  truth <- planted_curve(c(0, 2, 1), c(100, 2.1, 1), c(4000, 3, 2), c(1e5, 28, 4))
  curve <- segmented(planted_observations(truth, 5000, 0.01))
  expect_identical(nrow(curve), 4L)
  expect_lt(largest_gap(curve, truth), 0.01)
})

test_that("a frequent second mode counts in the mean, and starts no piece", {
  observed <- planted_observations(JUMP, 8000, 0.03, 0.01)
  is_slow <- withr::with_seed(2, stats::runif(8000) < 0.25)
  observed$time_s <- observed$time_s * (1 + is_slow)
  curve <- segmented(observed)
  expect_identical(nrow(curve), 2L)
  expect_lt(largest_gap(curve, data.frame(JUMP[1], 1.25 * JUMP[-1]), margin = 0.1), 0.04)
})

test_that("a few large sizes beyond a shaper's burst get the shaper's rate", {
  shaped <- planted_curve(c(0, 10, 1), c(13000, -500, 0.024))
  for (seed in 1:10) {
    observed <- planted_observations(shaped, 2500, 0.02, 0.01, seed)
    is_kept <- withr::with_seed(0, stats::runif(2500)) < 6e4 / observed$size_bytes
    rates <- c(2e6, 1e9) / curve_time(segmented(observed[is_kept, ]), c(2e6, 1e9))
    expect_lt(max(abs(rates / 24e6 - 1)), 0.02)
  }
})

test_that("the unit of time does not change the pieces", {
  observed <- planted_observations(JUMP, noise = 0.1, outliers = 0.02)
  slower <- segmented(transform(observed, time_s = time_s * 1024))
  expect_identical(data.frame(slower[1], slower[-1] / 1024), segmented(observed))
})

test_that("pieces are physical, whatever the samples", {
  withr::local_seed(3)
  for (case in 1:40) {
    size_bytes <- sort(draw_sizes(sample(c(8, 20, 300), 1), c(1, 10^sample(9, 1))) - 1)
    count <- length(size_bytes)
    time_s <- switch(case %% 5 + 1,
      numeric(count),
      1 / (1 + size_bytes),
      1e-9 * size_bytes^2,
      stats::rlnorm(count, -12, 3),
      stats::rnorm(count, 0, 1e-8)
    )
    expect_true(all(segmented(data.frame(size_bytes, time_s), is_call = TRUE) >= 0))
    curve <- segmented(data.frame(size_bytes, time_s))
    expect_true(is_sound_curve(curve))
    expect_true(all(curve$slope_s_per_byte >= 0))
    # No piece gives away more than half of its smallest message.
    expect_true(all(curve$intercept_s + curve$slope_s_per_byte * curve$from_bytes / 2 >= 0))
  }
})

test_that("a break in a gap goes to a known size, else a power of two, else the middle", {
  expect_identical(place_break(3000, 5000, list(shared = 3500, pinned = 4500)), 4500)
  expect_identical(place_break(3000, 5000, list(shared = c(3000, 3500))), 3500)
  expect_identical(place_break(3000, 5000, list()), 4096)
  expect_identical(place_break(5000, 7200, list()), 6001)
  expect_identical(place_break(7, 8, list()), 8)
  expect_identical(place_break(3000, 5000, list(forbidden = list(c(3500, 4500)))), 5000)
})

test_that("a pinned size starts a piece even where nothing changes", {
  curve <- segmented(planted_observations(JUMP), pinned = c(500, 3000, 2e7))
  expect_identical(curve_breaks(curve), c(500, 3000))
})

test_that("no piece starts in a forbidden range, unless it is pinned", {
  observed <- planted_observations(JUMP, noise = 0.02)
  forbidden <- list(c(2000, 5000), c(10, 20))
  breaks <- curve_breaks(segmented(observed, forbidden = forbidden))
  expect_gt(length(breaks), 0)
  expect_false(any(breaks >= 2000 & breaks <= 5000))
  expect_identical(curve_breaks(segmented(observed, forbidden = forbidden, pinned = 3000)), 3000)
})

test_that("stalls among medium sizes do not outvote the few largest samples", {
  withr::local_seed(3)
  size_bytes <- c(round(10^seq(3, 5, length.out = 400)), 4e5, 1.3e6, 4e6)
  stalls_s <- stats::rexp(length(size_bytes), 1 / 1e-3)
  observed <- data.frame(size_bytes, time_s = size_bytes / 24e6 * (1 + 0.4 * (size_bytes < 2e5)))
  observed$time_s <- observed$time_s + stalls_s
  expect_equal(1e8 / curve_time(segment_curve(observed)$curve, 1e8), 24e6, tolerance = 0.04)
})

test_that("three neighbours that are too little slow to be outliers buy no piece", {
  for (seed in 1:5) {
    observed <- planted_observations(JUMP, 2000, 0.01, seed = seed)
    observed$time_s[1500:1502] <- 1.1 * observed$time_s[1500:1502]
    expect_identical(nrow(segmented(observed)), 2L)
  }
})

test_that("a shaper's burst takes one line, whose slope is the wire's", {
  shaped <- planted_curve(c(0, 10, 1), c(30000, -500, 0.024))
  expect_equal(segmented(planted_observations(shaped))[-1], shaped[-1])
})

test_that("a disturbance among the very largest sizes does not make larger ones free", {
  observed <- planted_observations(JUMP, 1000, 0.1)
  is_top <- observed$size_bytes > 5e6
  observed$time_s[is_top] <- (observed$time_s * 1e7 / observed$size_bytes)[is_top]
  slowdown <- curve_time(segmented(observed), 1e9) / curve_time(JUMP, 1e9)
  expect_true(slowdown > 1 && slowdown < 2) # as that of the disturbed samples
})

test_that("drift, a second mode and crowded follow-ups start no piece; nine jumps in ten show", {
  counts <- restless_breakpoints(1:20)
  expect_lte(counts[["false"]], 1)
  expect_gte(counts[["found"]], 18)
})

test_that("a round of follow-ups that no anchor explains starts no piece, but shows a jump in it", {
  for (jump in c(1, 1.2)) {
    observed <- planted_observations(planted_curve(c(0, 2, 1)), 300, 0.05)
    crowd <- planted_observations(planted_curve(c(0, 2, 1)), 1000, 0.05, range_bytes = c(10, 40))
    crowd$time_s <- 1.1 * crowd$time_s
    both <- rbind(data.frame(observed, round = NA), data.frame(crowd, round = 1))
    both$time_s <- both$time_s * ifelse(both$size_bytes >= 22, jump, 1)
    expect_identical(curve_breaks(segmented(both[order(both$size_bytes), ])), 22[jump > 1])
  }
})
