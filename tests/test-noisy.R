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
  expect_error(noisy_pingpongs(1, folder = copy), "garbled or cut, at the table local.noise.isend")
})

test_that("a library that cannot be built fails the fit with the reason, and leaves its source", {
  output <- scratch()
  campaign <- measure_noisy(c("--only", "zoo", "--budget", 0.3, "--max-size", "2MB"))
  fitted <- smpi_zoo("fit", campaign, "-o", output, "--noisy", env = c(CXX = "no-such-compiler"))
  expect_refusal(fitted, "no-such-compiler.*needs a C[+][+] compiler")
  expect_true(file.exists(file.path(output, "platform-noisy.cpp")))
})
