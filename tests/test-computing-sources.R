# The three sources of computing. The program works by its own CPU time, so load changes nothing.

WORK <- compile("planted_work.c", "smpicc")
CAMPAIGN <- fit_machine()

row_of <- function(..., variables = character()) {
  csv <- scratch("prediction.csv")
  words <- c("smpi-zoo", "simulate", CAMPAIGN, "--csv", csv, ...)
  said <- gsub("\\s+", " ", succeed(run_program(words, variables))$stderr)
  c(utils::read.csv(csv), said = said)
}

folded <- function(mpi, mode) {
  words <- c(paste0("mpiexec.", mpi), "-n", 6, spied_program("planted_work.c", mpi), 5, 8, mode)
  as_root <- c("env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
  succeed(spy(words, c("--fold", "--trace"), as_root))
}

test_that("folded ranks are traced by their own CPU time, with either library", {
  for (mpi in MPI_LIBRARIES) {
    ranks <- spy_table(folded(mpi, if (mpi == "mpich") "wait" else "poll"), "ranks")
    expect_equal((ranks$span_s - ranks$mpi_s) / 0.04, c(1, 1, 1, 1, 1, 2), tolerance = 0.1)
  }
})

test_that("a folded trace keeps the time asleep, and its computing can be scaled", {
  log <- folded("mpich", "sleep")$log
  replay <- function(...) row_of("--trace", log, "--ranks-per-node", 1, ...)
  plain <- replay()
  expect_gt(plain$predicted_s, 0.075)
  expect_match(plain$said, "Computing: the CPU time of a folded run")
  expect_no_match(plain$said, "shared cores")
  slower <- replay("--cfg=smpi/host-speed:3Gf") # the hosts have 1 Gflop/s
  expect_equal(slower$computing_s / plain$computing_s, 3, tolerance = 0.02)
  job <- function(...) smpizoo:::open_job(CAMPAIGN, list(...))
  expect_identical(job(trace = log, `cpu-speed` = "2x")$subject$speed, 2)
  expect_error(job(trace = log, cfg = "smpi/host-speed:auto"), "takes a speed")
  expect_error(job(command = WORK, `computing-from` = log), "of a folded run")
  expect_error(job(command = WORK, against = log), "of a folded run")
  expect_refusal(spy("true", "--fold"), "--fold needs --trace", 2L)
})

test_that("an anchor carries a planted processor over to a larger layout", {
  layout <- function(nodes) c("--nodes", nodes, "--ranks-per-node", 2)
  row_of(
    layout(1), "--record", log <- scratch("log"), "--", WORK, 10, 4, "wait",
    variables = c(SLOWNESS = 2.5)
  )
  anchored <- row_of(layout(3), "--computing-from", log, "--", WORK, 10, 4, "wait")
  expect_equal(anchored$computing_s, 2.5 * 0.04 * 7 / 6, tolerance = 0.1)
  expect_match(anchored$said, "Computing: anchored on the recorded run")
  recorded <- smpizoo:::load_anchor_log(log)
  expect_identical(smpizoo:::anchor_command(recorded, WORK), c(WORK, "10", "4", "wait"))
  compared <- row_of(layout(1), "--against", log, "--", WORK, 30, 1, "wait")
  expect_match(compared$said, "is it a run of the same program.*itself a simulation")
  unlink(Sys.glob(file.path(log, "records", "*", "arguments.remark"))) # as in an older log
  other <- smpi_zoo("simulate", CAMPAIGN, "--computing-from", log, "--", WORK, 30, 1, "wait")
  expect_refusal(other, "is not a run of `planted_work.* 30 1 wait`")
})

test_that("an anchor is simulated with the real run's own arguments", {
  real <- succeed(spy(c(spied_program("planted_work.c"), 4, 5, "wait")))
  log <- smpizoo:::load_anchor_log(real$log)
  expect_identical(smpizoo:::anchor_command(log, c(WORK, "99")), c(WORK, "4", "5", "wait"))
  expect_identical(log$metadata$Processor, smpizoo:::own_processor())
})

test_that("the answer names the processor that it assumes, and why its range is wide", {
  row <- row_of("--nodes", 1, "--ranks-per-node", 18, "--cpu-speed", "4x", "--", WORK, 1, 8, "wait")
  expect_equal(row$computing_s, 0.002 * 19 / 18, tolerance = 0.1)
  expect_match(row$said, "timed on this machine.*is assumed to be the same; at 4[.0]* times")
  expect_match(row$said, "largest part is memory contention.*No measurement of memory")
  expect_gt(row$high_s / row$predicted_s, 3.3) # a triad's slowdown on such a node
})

test_that("options that would leave an anchor or a speed without effect are refused", {
  refused <- function(message, ...) expect_error(smpizoo:::open_job(CAMPAIGN, list(...)), message)
  refused("does not go with --trace", `computing-from` = "log", trace = "log")
  refused("no effect with --without computing", `computing-from` = "log", without = "computing")
  refused("no effect with --cfg=smpi/host", `computing-from` = "log", cfg = "smpi/host-speed:1f")
  refused("no effect with --cfg=smpi/sim", `cpu-speed` = "2x", cfg = "smpi/simulate-computation:no")
  refused("takes a factor", `cpu-speed` = "2", command = WORK)
})

test_that("the variation between cores is added to a folded trace, and to no other", {
  program <- spied_program("planted_work.c")
  growth <- function(...) {
    log <- succeed(spy(c(launcher("mpich", 2), program, 1, 20, "wait"), c("--trace", ...)))$log
    job <- smpizoo:::open_job(CAMPAIGN, list(trace = log, `ranks-per-node` = "1"))
    span_s <- function(variation) {
      job$model$variation <- variation
      smpizoo:::predict_request(job, job$requests[[1]])$span_s
    }
    span_s(list(between_cores = 0.3, over_time = 0, interval_s = 1e-3)) / span_s(NULL)
  }
  expect_identical(growth(), 1)
  expect_gt(abs(log(growth("--fold"))), 0.1)
})
