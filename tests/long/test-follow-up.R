# The real benchmark and the real planner, on a noisy network inside SimGrid.

test_that("--precision stops when it is reached, or says that the budget ended first", {
  fitted <- function(campaign) succeed(smpi_zoo("fit", campaign))$stdout
  reached <- measure_noisy(c(ZOO_ONLY, "--budget", 600, "--precision", 30, "--max-size", "20MB"))
  expect_lt(max(read_result(reached, "zoo.csv")$start_s), 20)
  expect_match(fitted(reached), "30% was reached, and the measuring stopped")
  missed <- measure_noisy(c(ZOO_ONLY, "--budget", 1, "--precision", 0.05))
  expect_match(fitted(missed), "0.05% was not reached before the budget ended")
})

test_that("for one budget, rounds locate jumps ten times more tightly and keep the zoo's promise", {
  random <- measure_noisy(c(ZOO_ONLY, "--budget", 2))
  followed <- measure_noisy(c(ZOO_ONLY, "--budget", 2, "--rounds", 3))
  expect_false(file.exists(file.path(random, "followup.csv")))
  after <- stepped_breakpoints(followed)[1:2, ]
  expect_ten_times_tighter(after, stepped_breakpoints(random)[1:2, ])

  campaign <- smpizoo::read_campaign(followed)
  expect_setequal(campaign$followup$round, 1:3)
  expect_lt(max(campaign$followup$start_s, campaign$zoo$start_s), 2.1)
  small <- campaign$zoo[campaign$zoo$size_bytes < 1e5, ]
  counts <- table(small$operation, floor(log10(small$size_bytes)))
  expect_true(min(counts) >= 200 && max(counts) < 1.1 * min(counts))
  expect_length(list.files(followed, "^[.]round", all.files = TRUE), 0)
})
