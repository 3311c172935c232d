# Non-blocking, persistent and neighbourhood collectives, uneven blocks and a user's operator.

delayedAssign("CLUSTER", smpizoo:::campaign_platform(full_node_model(), 4, 4))

placed <- function(nodes, per_node) smpizoo:::filled_placement(CLUSTER$topology, nodes, per_node)

with_nonblocking <- function(platform, ...) {
  platform$mechanisms$nonblocking <- planted_path("between.nonblocking", list(...))
  platform
}

# See tests/programs/collective_times.c.
case_s <- function(platform, placement, case, bytes, seconds = 0, ...) {
  lines <- simulated_lines(platform, placement, "collective_times.c", c(case, bytes, seconds), ...)
  scan(text = lines, quiet = TRUE)
}

FOUR <- rep(c("left", "right"), each = 2)

test_that("collectives that overlap, persist or follow a topology give right values", {
  cases <- c(
    "sparse_exchange", "overlapping", "persistent", "grid", "distributed_graph", "graph",
    "absolute_addresses", "columns", "clock_in_operator"
  )
  runs <- list(
    list(CLUSTER, placed(2, 1), character()), list(CLUSTER, placed(3, 2), smpizoo:::NO_COMPUTATION),
    list(with_nonblocking(BUSY, progress_share = 1), FOUR, smpizoo:::NO_COMPUTATION)
  )
  for (run in runs) {
    flags <- c(run[[3]], "smpi/test" = "1e-6", "smpi/iprobe" = "1e-6")
    lines <- simulated_lines(run[[1]], run[[2]], "collective_cases.c", cases, flags)
    expect_identical(lines, paste(cases, "right"))
  }
})

test_that("Fortran has them too", {
  withr::local_envvar(SMPI_NO_UNDEFINED_CHECK = 1)
  program <- compile("collectives.f90", "smpif90")
  run <- smpizoo:::run_simgrid(CLUSTER, placed(3, 1), program, dirname(scratch()), timeout_s = 60)
  expect_identical(run$output, "3 ranks right")
})

test_that("one that is waited for at once takes the blocking one's time, times a measured factor", {
  ratios <- function(...) {
    times_s <- case_s(...)
    times_s[2:3] / times_s[1]
  }
  for (case in c("allreduce", "bcast", "alltoall", "neighbor_alltoall")) {
    expect_equal(ratios(CLUSTER, placed(4, 3), case, 2^17), c(1, 1), tolerance = 1e-3)
    expect_equal(ratios(BUSY, FOUR, case, 4096), c(1, 1), tolerance = 1e-3)
  }
  slower <- with_nonblocking(
    BUSY,
    allreduce = data.frame(from_bytes = c(0, 1000), factor = c(1.8, 1.2)),
    other = data.frame(from_bytes = 0, factor = 1.5)
  )
  pair <- c("left", "right")
  expect_equal(ratios(slower, pair, "allreduce", 8), c(1.8, 1.8), tolerance = 0.01)
  expect_equal(ratios(slower, pair, "allreduce", 2^20), c(1.2, 1.2), tolerance = 0.01)
  expect_equal(ratios(slower, pair, "alltoall", 2^20), c(1.5, 1.5), tolerance = 0.01)
})

test_that("the measured share of a collective advances while its ranks compute", {
  for (share in c(0, 0.3, 0.7, 1)) {
    times_s <- case_s(with_nonblocking(BUSY, progress_share = share), FOUR, "allreduce", 2^20, 0.1)
    expect_lt(max(abs(1 - times_s[2:3] / times_s[1] - share)), 0.02)
  }
})

test_that("a neighbourhood's exchange takes what its messages do", {
  for (bytes in c(512, 2^18)) {
    written_out_s <- case_s(CLUSTER, placed(4, 2), "halo", bytes)
    collective_s <- case_s(CLUSTER, placed(4, 2), "neighbor_alltoall", bytes)[1]
    expect_equal(collective_s / written_out_s, 1, tolerance = 1e-3)
  }
})

test_that("a collective packs a strided type as a message does", {
  times_s <- case_s(CLUSTER, placed(2, 1), "strided", 2^17)
  expect_equal(times_s[1] / times_s[2], 1, tolerance = 0.01)
  expect_gt(times_s[1] / case_s(CLUSTER, placed(2, 1), "bcast", 2^17)[1], 5)
})

test_that("nobody waits for an empty block, and an uneven exchange does not go by who is first", {
  expect_lt(max(case_s(CLUSTER, placed(2, 2), "empty_block", 8, 0.05)), 1e-4)
  times_s <- case_s(CLUSTER, placed(4, 4), "uneven_order", 2^18, 1e-7)
  expect_equal(times_s[1] / times_s[2], 1, tolerance = 0.02)
})

test_that("a user's operator takes its time in each round", {
  times_s <- case_s(CLUSTER, placed(4, 1), "own_operator", 8, 0.02, flags = character())
  expect_equal(times_s[2] / times_s[1], 2, tolerance = 0.1)
})
