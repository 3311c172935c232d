# The real benchmark and the real planner, on a noisy network inside SimGrid.

ZOO <- c("--only", "zoo", "--max-size", "2MB")

# No interval is tighter than the very byte.
expect_ten_times_tighter <- function(after, before) {
  expect_true(all(after$width <= pmax(before$width / 10, 1) & after$error <= after$width))
}

test_that("for one budget, rounds locate jumps ten times more tightly and keep the zoo's promise", {
  random <- measure_noisy(c(ZOO, "--budget", 2))
  followed <- measure_noisy(c(ZOO, "--budget", 2, "--rounds", 3))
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

test_that("fit writes a plan, measure takes it, and both campaigns are fitted together", {
  first <- measure_noisy(c(ZOO, "--budget", 1))
  offer <- succeed(smpi_zoo("fit", first, "--verbose"))$stdout
  expect_match(offer, "measure --only zoo --plan \\S+plan.csv")
  more <- measure_noisy(c(ZOO, "--budget", 1.5, "--plan", file.path(first, "plan.csv")), seed = 2)
  both <- scratch()
  succeed(smpi_zoo("fit", first, more, "-o", both))
  after <- stepped_breakpoints(both)[1:2, ]
  expect_ten_times_tighter(after, stepped_breakpoints(first)[1:2, ])

  succeed(smpi_zoo("fit", both, "--pin", "send:2kB", "--forbid", "pingpong:2500-3500"))
  curves <- smpizoo::read_model(both)$curves
  expect_true(2000 %in% curves$send$from_bytes)
  expect_false(any(abs(curves$pingpong$from_bytes - 3000) <= 500))
})

test_that("wrong options and plans are refused before anything is launched", {
  refused <- function(message, ...) {
    expect_refusal(smpi_zoo("measure", "-o", scratch(), ...), message, 2L)
  }
  refused("percentage from 0.01 to 100", "--precision", "0")
  refused("whole number from 0 to 100", "--rounds", "1.5")
  refused("about the zoo", "--precision", "5", "--only", "jumbo")
  refused("cannot read", "--plan", scratch("plan.csv"))
})
