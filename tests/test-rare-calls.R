test_that("freed receives, swaps, matched probes, copies and intercommunicators are right", {
  header <- file.path(ROOT, "runtime", "mpi", "smpi-zoo-mpi.h")
  program <- compile("rare_calls.c", "smpicc", c("-include", header))
  run <- function(hosts, ...) {
    smpizoo:::run_simgrid(
      BUSY, hosts, c(program, ...), dirname(scratch()), smpizoo:::NO_COMPUTATION, 60
    )
  }
  apart <- rep(c("left", "right"), 2)
  expect_identical(run(apart)$output, "ended")
  expect_identical(run(sort(apart))$output, "ended")
  expect_match(run(apart, "collective")$log, "serves only point-to-point calls", all = FALSE)
})
