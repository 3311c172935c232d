test_that("in 200 trials with correlated noise, 88 to 99% of the 95% intervals hold the truth", {
  trials <- planted_trials(200, function() random_pingpongs(1000, noise = NOISES$correlated))
  coverage <- tapply(trials$holds, trials$parameter, mean)
  expect_length(coverage, 3)
  expect_true(all(coverage >= 0.88 & coverage <= 0.99), label = toString(round(coverage, 3)))
})

first_margin <- function(noise, count = 3000) {
  campaign <- withr::with_seed(1, random_pingpongs(count, noise = noise))
  interval <- confint(fit_pingpongs(campaign), "intercept_s", operation = "pingpong")[1, ]
  (interval$high - interval$low) / interval$estimate
}

test_that("the same noise gives wider intervals when it wanders, drifts or comes in a burst", {
  courses <- list(
    function(count) wandering(count, 0.995),
    function(count) seq(0.9, 1.1, length.out = count),
    function(count) 1 + 0.15 * (abs(seq_len(count) / count - 0.44) < 0.06)
  )
  for (course in courses) {
    noise <- function(count) course(count) * NOISES$independent(count)
    expect_gt(first_margin(noise), 2.5 * first_margin(function(count) sample(noise(count))))
  }
})

test_that("a breakpoint's interval is never tighter than the gap that the samples leave", {
  campaign <- withr::with_seed(1, random_pingpongs(2000, noise = function(count) 1))
  campaign$zoo <- campaign$zoo[campaign$zoo$size_bytes < 5e4 | campaign$zoo$size_bytes > 1e5, ]
  found <- intervals_on_truth(fit_pingpongs(campaign), STEPPED)[2, ]
  expect_true(found$low > 4.8e4 && found$low < 5.3e4 && found$high > 9.5e4 && found$high < 1.05e5)
})

test_that("a piece with too few samples has no interval, and misses any goal", {
  expect_true(is.na(line_errors(c(1, 2), c(1, 2), c(1, 1), c(0, 1), FALSE)$centre_error_s))
  pieces <- data.frame(precision = c(0.001, NA))
  expect_match(format_goal(pieces, 0.5, NULL), "not reached: 1 of 2 pieces")
})
