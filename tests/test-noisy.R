# The platform library.

test_that("without noise the library gives the planted curves, between nodes and inside one", {
  sizes <- c(0, 1, 299, 300, 3000, 3001, 7999, 8000, 70000, 70001, 5e6)
  between <- smpizoo:::curve_time(unit_helpers()$STEPPED, sizes)
  expect_lt(max(abs(noisy_pingpongs(sizes, seed = "none") / between - 1)), 0.005)
  inside <- ifelse(sizes < 300, 0.3e-6 + sizes / 10e9, 2e-6 + sizes / 8e9)
  simulated <- noisy_pingpongs(sizes, seed = "none", hosts = c("left", "left"))
  expect_lt(max(abs(simulated / inside - 1)), 0.01)
})

test_that("round trips have the planted spread in every mode, and the seed decides the draws", {
  sizes <- rep(c(100, 2e4, 2e5), 500)
  times <- noisy_pingpongs(sizes)
  expect_lt(max(abs(tapply(log(times), sizes, sd) / 0.05 - 1)), 0.12)
  expect_identical(noisy_pingpongs(sizes), times)
  expect_lt(abs(cor(noisy_pingpongs(sizes, seed = 2)[sizes == 100], times[sizes == 100])), 0.2)
  inside <- noisy_pingpongs(rep(100, 500), hosts = c("left", "left"))
  expect_lt(abs(sd(log(inside)) / 0.1 - 1), 0.12)
})

test_that("a wrong seed or a cut table ends the simulation with the reason", {
  expect_error(noisy_pingpongs(1, seed = "1e3"), "SMPI_ZOO_SEED takes a whole number")
  copy <- dirname(scratch())
  file.copy(list.files(noisy_truth(), full.names = TRUE), copy)
  tables <- file.path(copy, "platform-noisy.txt")
  writeLines(head(readLines(tables), -1), tables)
  expect_error(noisy_pingpongs(1, folder = copy), "is cut short")
})

test_that("one seed gives one run, through the library and through simulate", {
  folder <- released("campaign")
  succeed(smpi_zoo("fit", folder, "--noisy"))
  program <- c(compile("timings.c", "smpicc"), "exchange", 3000, 0)
  exact <- "--cfg=smpi/simulate-computation:no"
  hostfile <- scratch("hostfile")
  writeLines(unique(readLines(file.path(folder, "hostfile")))[1:2], hostfile)
  by_library <- function(seed, ...) {
    options <- c("-platform", file.path(folder, "platform-noisy.so"), "-hostfile", hostfile, ...)
    run_program(c("smpirun", "-np", 2, options, exact, program), c(SMPI_ZOO_SEED = seed))
  }
  simulated <- succeed(smpi_zoo(
    "simulate", folder, "--noisy", "--nodes", 2, "--ranks-per-node", 1, exact, "--", program,
    env = c(SMPI_ZOO_SEED = 7)
  ))
  expect_identical(by_library(7)$stdout, simulated$stdout)
  expect_false(by_library(8)$stdout == simulated$stdout)
  expect_match(by_library(7, "--cfg=smpi/bcast:flattree")$stderr, "would ignore --cfg=smpi/bcast")
})
