# The real benchmark and the real planner, on a noisy network inside SimGrid.

test_that("fit writes a plan, measure takes it, and both campaigns are fitted together", {
  first <- measure_noisy(c(ZOO_ONLY, "--budget", 1))
  offer <- succeed(smpi_zoo("fit", first, "--verbose"))$stdout
  expect_match(offer, "measure --only zoo --plan \\S+plan.csv")
  plan <- file.path(first, "plan.csv")
  more <- measure_noisy(c(ZOO_ONLY, "--budget", 1.5, "--plan", plan), seed = 2)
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
