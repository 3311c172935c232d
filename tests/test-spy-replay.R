# Each kind of call, traced on real ranks and replayed on a planted network.

RATE <- 1e7
MOVED_BYTES <- 1e7
PAUSE_S <- 0.2

# So slow that the network outweighs whatever a busy machine adds to a trace.
campaign <- local({
  platform <- planted_platform(latency_s = 50e-6, bandwidth_bytes_per_s = RATE)
  campaign <- simulated_campaign(platform, budget_s = 100, options = c("--max-size", "1MB"))
  succeed(smpi_zoo("fit", campaign, "--nodes", 3))
  campaign
})

traced <- function(case, mpi = "mpich") {
  words <- c(launcher(mpi, 2 + (case == "inter_all")), spied_program("spy_replayed.c", mpi), case)
  succeed(spy(words, "--trace", env = c(SCRATCH_FILE = scratch("written"))))
}

# By default, with each rank on a node of its own.
replayed <- function(log, options = list("ranks-per-node" = "1"), on = campaign) {
  smpizoo:::predict_job(smpizoo:::open_job(on, c(options, trace = log)))[[1]]
}

part_s <- function(parts, name) sum(parts$time_s[parts$part == name])

# Each rank's time outside MPI must come back as computing, and nothing else.
expect_computing <- function(prediction, log) {
  log <- smpizoo::read_spy_log(log)
  work_s <- sum(log$ranks$span_s) - sum(log$calls$duration_s)
  computing_s <- nrow(log$ranks) * part_s(prediction$parts, "computing")
  testthat::expect_lt(abs(computing_s - work_s), 1e-4)
  invisible(work_s)
}

expect_replayed <- function(trace, network_s) {
  testthat::expect_no_match(trace$stderr, "warning")
  prediction <- replayed(trace$log)
  testthat::expect_null(prediction$failure)
  work_s <- expect_computing(prediction, trace$log)
  kept <- prediction$tally[startsWith(prediction$tally$key, "MPI_"), ]
  testthat::expect_gt(prediction$span_s, 0.97 * network_s)
  testthat::expect_lt(prediction$span_s, 1.1 * network_s + sum(work_s, kept$time_s))
}

MPI_3_CASES <- c(
  "persistent_alltoallv", "ineighbor", "neighbor_twice", "inter_ibcast",
  "inter_allgather", "inter_all", "freed_receive", "idup", "mprobe_order", "strided", "fence",
  "post_start", "locks"
)
MPI_4_CASES <- c(
  "isendrecv_both", "isendrecv_one", "large_counts", "partitioned", "in_session", "sessions_only"
)

for (mpi in MPI_LIBRARIES) {
  for (case in c(MPI_3_CASES, if (mpi == "mpich") MPI_4_CASES)) {
    test_that(paste(case, "takes the time of its bytes, under", mpi), {
      expect_replayed(traced(case, mpi), MOVED_BYTES / RATE)
    })
  }

  test_that(paste("a persistent allreduce takes the time of the plain one, under", mpi), {
    plain <- replayed(traced("allreduce", mpi)$log)
    expect_replayed(traced("persistent_allreduce", mpi), part_s(plain$parts, "MPI_Allreduce"))
  })

  waits_s <- c(
    probe_then_work = PAUSE_S, split_then_work = PAUSE_S, get_status = MOVED_BYTES / RATE,
    detach = MOVED_BYTES / RATE
  )
  for (case in names(waits_s)) {
    test_that(paste(case, "works only after its wait, under", mpi), {
      expect_replayed(traced(case, mpi), waits_s[[case]] + PAUSE_S)
    })
  }
}

test_that("the trace has the shape of strided data, and the replay pays for packing them", {
  trace <- traced("strided")
  succeed(smpi_zoo("spy", "--tables", trace$log))
  shapes <- subset(spy_table(trace, "trace"), startsWith(action, "shape"))
  expect_identical(paste(shapes$bytes, shapes$tag), rep("8 128", 40))
  measured <- released("campaign")
  in_mpi_s <- function(log) part_s(replayed(log, list(), measured)$parts, "point to point")
  expect_gt(in_mpi_s(trace$log), 2 * in_mpi_s(traced("contiguous")$log))
})

test_that("time in a call is booked under the program's name for it", {
  prediction <- replayed(traced("neighbor_twice")$log)
  expect_gt(part_s(prediction$parts, "MPI_Neighbor_allgather"), 0.97 * MOVED_BYTES / RATE)
})

test_that("time in calls that cannot be replayed is no computing, and holds only where it was", {
  trace <- traced("file")
  expect_match(trace$stderr, "not understood.*MPI_File_open \\(2\\)")
  calls <- spy_table(trace, "calls")
  prediction <- replayed(trace$log, list())
  for (name in c("MPI_File_open", "MPI_Wait")) {
    real_s <- sum(calls$duration_s[calls$call == name]) / 2
    expect_equal(part_s(prediction$calls, name) / real_s, 1, tolerance = 0.01)
  }
  expect_true("unreplayed" %in% smpizoo:::finding_codes(prediction$findings))
  for (options in list(list(nodes = "2"), list(bandwidth = "2x"))) {
    failure <- replayed(trace$log, options)$failure
    expect_identical(smpizoo:::finding_codes(failure), "unreplayed_elsewhere")
  }
  expect_refusal(
    smpi_zoo("spy", "--report", trace$log, "--campaign", campaign),
    "% of the traced run in calls that cannot be replayed \\(MPI_File_open"
  )
})

test_that("a trace of another MPI library, and shared memory across nodes, get a warning", {
  measured <- released("campaign")
  codes <- function(trace, ...) {
    smpizoo:::finding_codes(replayed(trace$log, ..., on = measured)$findings)
  }
  warned <- c("trace_other_library", "shared_window_split")
  expect_identical(intersect(warned, codes(traced("shared_window", "openmpi"))), warned)
  expect_identical(intersect(warned, codes(traced("shared_window"), list())), character())
})

test_that("a log of format 2 gives the same tables, and replays", {
  log <- released("spy-log", 2)
  files <- file.path(log, paste0(c(smpizoo:::SPY_TABLES, "trace"), ".csv"))
  before <- lapply(files, readLines)
  unlink(files)
  expect_match(succeed(smpi_zoo("spy", "--tables", log))$stderr, "not understood.*MPI_Put")
  expect_identical(lapply(files, readLines), before)
  expect_computing(replayed(log, list()), log)
})

test_that("in a log of format 2, waiting for a call that was not understood is no computing", {
  log <- released("spy-log-persistent", 2)
  expect_computing(replayed(log, list()), log)
  expect_identical(smpizoo:::finding_codes(replayed(log)$failure), "unreplayed_elsewhere")
})
