# No time vanishes. Noise only adds, so these are lower bounds; long/test-computing.R has the rest.

CAMPAIGN <- released("campaign")

test_that("work in short intervals and in threads counts", {
  expect_gt(worked_s("clock", 0.02, 10000), 0.85 * 0.02)
  expect_gt(worked_s("threads", 0.2, 4), 0.85 * 0.2)
  expect_gt(worked_s("openmp", 0.4, cores = 2), 0.85 * 0.2)
})

test_that("an OpenMP program's threads count for the memory, without being asked for", {
  busy <- function(program) {
    job <- smpizoo:::open_job(CAMPAIGN, list(command = program, nodes = "1"))
    smpizoo:::scenario(job$model, job$requests[[1]])$platform$mechanisms$threads$threads.per_rank
  }
  withr::local_envvar(OMP_NUM_THREADS = NA)
  expect_equal(busy(WORKERS), smpizoo::read_model(CAMPAIGN)$node$cores)
  expect_null(busy(compile("pingpong.c", "smpicc")))
})

test_that("a child's work and its sleep both count", {
  expect_gt(worked_s("child", 0.1), 0.095)
  expect_gt(worked_s("sleeper", 0.1), 0.095)
})

test_that("what could have no effect, or would report nothing, is refused", {
  open <- function(...) smpizoo:::open_job(CAMPAIGN, list(command = WORKERS, ...))
  expect_error(open(cfg = "plugin:host_energy"), "needs wattages")
  expect_error(open(cfg = "plugin:link_load"), "does not see the messages")
  expect_error(open("threads-per-rank" = "0"), "--threads-per-rank")
  expect_error(open("threads-per-rank" = "2", without = "computing"), "would have no effect")
})
