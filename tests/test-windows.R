PLANTED_WINDOW <- list(
  put = planted_line(c(0, 30, 1.5)), get = planted_line(c(0, 35, 2)),
  accumulate = planted_line(c(0, 40, 3)), issue = planted_line(c(0, 7, 0)),
  serve = planted_line(c(0, 3, 0)), atomic_s = 45e-6, lock_s = 60e-6, fence_s = 17e-6,
  pscw_s = 28e-6, needs_target = 1
)

with_window <- function(...) {
  platform <- BUSY
  window <- replace(PLANTED_WINDOW, names(list(...)), list(...))
  platform$mechanisms$window <- planted_path("between.window", window)
  platform
}

window_lines <- function(platform, ..., hosts = c("left", "right")) {
  flags <- c(smpizoo:::NO_COMPUTATION, "smpi/test" = "1e-7")
  simulated_lines(platform, hosts, "windows.c", c(...), flags)
}

expect_step_us <- function(platform, what, bytes, expected_us) {
  ratio <- 1e6 * as.numeric(window_lines(platform, what, bytes)) / expected_us
  expect_equal(ratio, 1, tolerance = 0.01, label = paste(what, bytes))
}

test_that("accesses and synchronisations take their planted times", {
  platform <- with_window()
  for (what in c("put", "get", "accumulate")) {
    for (bytes in c(8L, 200000L)) {
      expect_step_us(platform, what, bytes, curve_us(PLANTED_WINDOW[[what]], bytes))
    }
  }
  expect_step_us(platform, "atomic", 8, 45)
  expect_step_us(platform, "burst", 8, 30 + 9 * 7)
  expect_step_us(platform, "lock", 8, 30 + 60)
  expect_step_us(platform, "fenced", 0, 17)
  expect_step_us(platform, "posted", 0, 28)
})

test_that("an access waits for an absent target only if the library's does", {
  expect_step_us(with_window(), "absent", 8, 1e6)
  expect_step_us(with_window(needs_target = 0), "absent", 8, 30)
})

test_that("without measured windows, an access is a message and an empty answer", {
  expect_step_us(BUSY, "put", 1000, 11 + 10)
  expect_step_us(BUSY, "get", 200000L, 240 + 10)
  expect_step_us(SHAPED, "burst", 200000L, 10 * 200000 / 25)
})

test_that("a rank that polls its memory sees another's store or put", {
  expect_identical(window_lines(BUSY, "shared", hosts = c("left", "left")), "42 at 2")
  expect_identical(window_lines(BUSY, "polled"), "42 at 0")
})

test_that("wrong calls get MPI's error classes", {
  classes <- paste0("MPI_ERR_", c("RMA_SYNC", "RMA_SYNC", "RMA_RANGE", "RANK", "OP"))
  expect_identical(window_lines(BUSY, "faults"), classes)
})

test_that("a deadlock names the calls on the window", {
  result <- simulate_result(2, 1, c(compile("windows.c", "smpicc"), "stuck"))
  expect_refusal(result, "MPI_Win_start.*MPI_Win_free")
})

test_that("Fortran has windows and files, even the calls that SimGrid lacks", {
  withr::local_envvar(SMPI_NO_UNDEFINED_CHECK = "1")
  folder <- dirname(scratch())
  program <- compile("windows.f90", "smpif90", "-fallow-argument-mismatch")
  lines <- output_lines(simulate_result(3, 1, program, wd = folder))
  expect_identical(lines, c("8 4 T T", "T 2 0 1"))
  expect_identical(readBin(file.path(folder, "ring.dat"), "integer", 8), c(0L, 2L, 0L, 1L))
  swapped <- simulate_result(3, 1, program, "--cfg=smpi/privatization:mmap")
  expect_refusal(swapped, "a window on a global variable needs")
})

test_that("files have MPICH's modes, faults and ends", {
  real <- mpich_lines(2, compile("files.c"))
  expect_length(real, 10)
  expect_identical(output_lines(simulate_result(2, 1, compile("files.c", "smpicc"))), real)
})

test_that("the ranks share a storage that the prediction names as assumed", {
  result <- simulate_result(4, 1, c(compile("files.c", "smpicc"), 5000000L))
  expected_s <- 4 * 5e6 / 1e9 + 200e-6
  expect_equal(as.numeric(output_lines(result)) / expected_s, 1, tolerance = 0.05)
  expect_match(gsub("\\s+", " ", result$stderr), "Assumed.* storage of 1 GB/s .* 200 us")
})
