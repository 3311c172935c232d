# The real benchmark and the real planner, on a noisy network inside SimGrid.

ZOO <- c("--only", "zoo", "--max-size", "2MB")

test_that("--precision stops when it is reached, or says that the budget ended first", {
  fitted <- function(campaign) succeed(smpi_zoo("fit", campaign))$stdout
  reached <- measure_noisy(c(ZOO, "--budget", 600, "--precision", 30, "--max-size", "20MB"))
  expect_lt(max(read_result(reached, "zoo.csv")$start_s), 20)
  expect_match(fitted(reached), "30% was reached, and the measuring stopped")
  missed <- measure_noisy(c(ZOO, "--budget", 1, "--precision", 0.05))
  expect_match(fitted(missed), "0.05% was not reached before the budget ended")
})
