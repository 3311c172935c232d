breakpoint_widths <- function(trials) {
  trials <- trials[trials$parameter == "from_bytes", ]
  tapply(trials$high - trials$low + 1, trials$number, median)
}

test_that("with as many samples, follow-ups locate jumps ten times more tightly", {
  random <- planted_trials(9, function() random_pingpongs(2000))
  followed <- planted_trials(9, function() followed_pingpongs(2000))
  expect_true(all((breakpoint_widths(random) / breakpoint_widths(followed))[1:2] >= 10))
  jumps <- followed[followed$parameter == "from_bytes" & followed$number <= 2, ]
  expect_gte(mean(jumps$holds), 0.85)
})

test_that("follow-ups from a launch at another speed fake no jump and move no breakpoint", {
  withr::local_seed(2)
  first <- random_pingpongs(1500)
  for (speed in c(0.67, 1.5)) {
    both <- follow_up(first, 1500, 1, speed = speed)
    # Without that launch's random samples, which would make every size bimodal.
    near_breakpoints <- first
    near_breakpoints$followup <- both$followup[both$followup$aim == "breakpoint", ]
    model <- fit_pingpongs(near_breakpoints)
    expect_identical(model$curves$pingpong[-1], fit_pingpongs(first)$curves$pingpong[-1])
    jumps <- intervals_on_truth(model, STEPPED)[1:2, ]
    expect_lt(max(abs(jumps$estimate / jumps$truth - 1)), 0.002)
  }
})

test_that("follow-ups inside a piece are brought to the speed of the whole campaign", {
  withr::local_seed(3)
  crowd <- data.frame(size_bytes = draw_sizes(1500, c(100, 300)), aim = "piece")
  rows <- rbind(crowd, random_rows(1500))
  both <- take_rows(random_pingpongs(1500), rows, STEPPED, NOISES$independent, 1, speed = 0.8)
  curve <- fit_pingpongs(both)$curves$pingpong
  expect_identical(sum(curve_breaks(curve) < 2000), 0L)
  expect_equal(curve_time(curve, 200) / curve_time(STEPPED, 200), 1.125, tolerance = 0.03)

  unanchored <- both
  unanchored$zoo <- rbind(both$zoo, both$followup[names(both$zoo)])
  unanchored$followup <- NULL
  pulled_s <- curve_time(fit_pingpongs(unanchored)$curves$pingpong, 200)
  expect_gt(pulled_s / curve_time(curve, 200), 1.01)
})

test_that("a plan aims at the open breakpoints, the noisy piece and the largest sizes", {
  withr::local_seed(4)
  campaign <- random_pingpongs(1200, noise = function(count) stats::rlnorm(count, 0, 0.005))
  is_noisy <- piece_at(STEPPED, campaign$zoo$size_bytes) == 2
  campaign$zoo$duration_s <- campaign$zoo$duration_s * stats::rlnorm(1200, 0, 0.15 * is_noisy)
  model <- fit_pingpongs(campaign)
  plan <- plan_follow_ups(model, precision = 2)
  holds <- function(aim, size) any(plan$aim == aim & plan$from_bytes < size & plan$to_bytes >= size)
  for (size in curve_breaks(STEPPED)) expect_true(holds("breakpoint", size))
  expect_true(holds("piece", 2e4))
  expect_true(holds("piece", 5e6))
  expect_false(holds("piece", 100))
  expect_error(plan_follow_ups(model, 0), "percentage from 0.01 to 100")
})

test_that("follow-ups are neither held out nor part of the noise", {
  withr::local_seed(5)
  first <- random_pingpongs(1000)
  both <- follow_up(first, 1000, 1)
  random <- both
  random$followup <- NULL
  expect_identical(observations(both, "pingpong", TRUE), observations(random, "pingpong", TRUE))
  described <- sum(fit_pingpongs(both)$noise$pingpong$pieces$samples)
  expect_identical(described, nrow(observations(random, "pingpong", FALSE)))
})

test_that("follow-ups never stretch a piece that a few accidents made", {
  withr::local_seed(6)
  flat <- new_curve(0, 1e-6, 0)
  observed <- planted_observations(flat, 600, noise = 0.1, range_bytes = c(1e4, 1e6))
  observed$time_s[301:303] <- 1.4e-6
  ends <- observed$size_bytes[c(301, 304)]
  curve <- new_curve(c(0, ends), c(1, 1.4, 1) * 1e-6, 0)
  focus <- planted_observations(flat, 400, 0.1, seed = 2, range_bytes = c(3e4, 3e5))
  focus$round <- 1
  located <- locate_breakpoints(observed, focus, curve, list())$curve
  expect_identical(piece_at(located, observed$size_bytes), piece_at(curve, observed$size_bytes))
})
