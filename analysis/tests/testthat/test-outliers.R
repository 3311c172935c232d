test_that("rare accidents are set aside, and ordinary noise is not", {
  withr::local_seed(1)
  ratio <- stats::rlnorm(5000, 0, 0.05)
  accidents <- sample(5000, 50)
  ratio[accidents] <- ratio[accidents] * c(3, 0.2)
  expect_setequal(which(!is_typical(ratio)), accidents)
})

test_that("a mode is typical when it is frequent, but never at 30 times the median", {
  expect_equal(typical_mean(rep(c(1, 3), c(85, 15))), 1.3)
  expect_equal(typical_mean(rep(c(1, 3), c(97, 3))), 1)
  expect_equal(typical_mean(rep(c(1, 400), c(85, 15))), 1)
})

test_that("noise is measured where it is, and a slow drift is no noise", {
  withr::local_seed(1)
  ratio <- 1 + stats::rnorm(8000, 0, rep(c(0.01, 0.2), each = 4000)) + seq(0, 1, length.out = 8000)
  noise <- local_noise(ratio)
  expect_equal(mean(noise[1:4000]) / 0.01, 1, tolerance = 0.05)
  expect_equal(mean(noise[4001:8000]) / 0.2, 1, tolerance = 0.05)
})

test_that("the running level keeps a jump and ignores a spike", {
  steps <- rep(c(1, 5), each = 50)
  expect_equal(running_level(replace(steps, c(1, 20, 100), 90)), steps)
})

test_that("the running level follows the largest sizes, however far apart they lie", {
  time_s <- c(1:50, 200, 800, 3200)
  expect_equal(running_level(time_s), time_s)
})

test_that("noise that is the same in seconds shrinks with the time, inside one window too", {
  withr::local_seed(1)
  level_s <- 100 / 100:1
  noise <- calmed_noise(1e4 * level_s, 1 + stats::rnorm(100, 0, 0.1) / level_s, level_s)
  expect_equal(noise * level_s / 0.1, rep(1, 100), tolerance = 0.2)
})

test_that("noise drops where a second mode ends, and nowhere in even noise", {
  withr::local_seed(1)
  even <- stats::rlnorm(60, 0, 0.02)
  expect_identical(calm_count(even), 0)
  expect_identical(calm_count(even * c(rep(c(1, 0.01), 25), rep(1, 10))), 10)
})
