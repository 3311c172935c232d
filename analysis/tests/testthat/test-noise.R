FLAT <- new_curve(0, 1e-6, 0)

noise_for <- function(ratio, sizes = sort(draw_sizes(length(ratio), c(1, 1e4)))) {
  describe_noise(data.frame(size_bytes = sizes, time_s = 1e-6 * ratio), FLAT)
}

test_that("planted modes come back with their weights and spreads, and the tail apart", {
  withr::local_seed(1)
  mode <- sample(4, 6000, replace = TRUE, prob = c(0.55, 0.25, 0.18, 0.02))
  spreads <- c(0.02, 0.04, 0.03, 0.3)
  noise <- noise_for(c(0.8, 1.1, 1.6, 8)[mode] * stats::rlnorm(6000, 0, spreads[mode]))
  expect_equal(noise$modes$ratio, c(0.8, 1.1, 1.6), tolerance = 0.01, ignore_attr = TRUE)
  expect_equal(noise$modes$weight, c(0.55, 0.25, 0.18), tolerance = 0.05, ignore_attr = TRUE)
  expect_equal(noise$modes$spread / spreads[1:3], rep(1, 3), tolerance = 0.1, ignore_attr = TRUE)
  expect_equal(noise$pieces$tail_weight / 0.02, 1, tolerance = 0.2)
  expect_equal(noise$pieces$tail_ratio, 8, tolerance = 0.1)
  expect_equal(sum(noise$modes$weight, noise$pieces$tail_weight), 1, tolerance = 1e-3)
})

test_that("noise with one mode is not split, whatever the count and the spread", {
  withr::local_seed(2)
  cases <- expand.grid(count = c(1, 5, 30, 300, 10000), spread = c(0, 0.01, 0.3), again = 1:3)
  modes <- Map(function(count, spread) {
    nrow(noise_for(stats::rlnorm(count, 0, spread))$modes)
  }, cases$count, cases$spread)
  expect_identical(unique(unlist(modes)), 1L)
})

test_that("the quantiles follow noise that changes inside a piece", {
  withr::local_seed(3)
  sizes <- sort(draw_sizes(20000, c(1, 1e4)))
  noise <- noise_for(stats::rlnorm(20000, 0, ifelse(sizes < 100, 0.02, 0.3)), sizes)
  p90 <- noise_quantiles(noise, 0.9)[piece_at(noise$bands, c(20, 2000))]
  expect_equal(p90, stats::qlnorm(0.9, 0, c(0.02, 0.3)), tolerance = 0.04)
})

steadiness_of <- function(course, seed = 1) {
  campaign <- withr::with_seed(seed, random_pingpongs(3000, noise = function(count) {
    course(seq_len(count) / count) * disturb(rep(1, count), 0.08, 0.01)
  }))
  judge_steadiness(observations(campaign, "pingpong", FALSE), STEPPED)
}

test_that("a steady run with outliers raises no alarm", {
  for (seed in 1:10) {
    expect_match(steadiness_sentences(steadiness_of(function(time) 1, seed)), "^Steady")
  }
})

test_that("drift is found, with its size and its time", {
  found <- steadiness_of(function(time) 1 + 0.25 * time)
  expect_equal(found$drift$slowdown / (1.225 / 1.025 - 1), c(1, 1), tolerance = 0.2)
  expect_true(all(found$drift$from_s > 2200 & found$drift$fast_to_s < 800))
  expect_identical(nrow(found$bursts), 0L)
  expect_match(steadiness_sentences(found), "^Drift: (small|large) messages took .* longer from")
})

test_that("a burst is found, with its size and its time", {
  found <- steadiness_of(function(time) 1 + 0.6 * (time > 0.5 & time < 0.55))
  expect_identical(nrow(found$drift), 0L)
  expect_identical(found$bursts$messages, MESSAGE_CLASSES)
  expect_true(all(abs(found$bursts$from_s - 1500) < 50 & abs(found$bursts$to_s - 1650) < 50))
  expect_equal(found$bursts$slowdown, c(0.6, 0.6), tolerance = 0.25)
  expect_match(steadiness_sentences(found), "^Disturbance: an episode met")
})
