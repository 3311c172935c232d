# Memory and CPU use that was planted.

planted <- function(mpi = "mpich") {
  spied_program("spy_planted.c", mpi, if (mpi == "none") "-DNO_MPI")
}

# The program prints what it had before it took 200 MB more.
expect_planted_peak <- function(result, rank) {
  before_bytes <- as.numeric(sub(".*resident ([0-9]+).*", "\\1", result$stdout))
  resources <- spy_table(result, "resources")
  expect_equal(
    resources$rss_max_bytes[resources$rank == rank] - before_bytes, 200e6, tolerance = 0.05
  )
  expect_true(all(resources$rss_max_bytes[resources$rank != rank] < 100e6))
}

expect_closing_line <- function(result, rank) {
  expect_match(result$stderr, sprintf(
    "elapsed .* s, peak virtual .* \\(rank %d\\), resident 2.. MB \\(rank %d\\), stack .*\n$",
    rank, rank
  ))
}

for (ending in c("normal", "abort", "segv", "term", "kill", "outside")) {
  test_that(paste("a peak is reported on its rank after the ending:", ending), {
    front <- spy(c(launcher("mpich", 2), planted(), "peak", ending))
    expect_identical(front$status == 0, ending == "normal")
    expect_planted_peak(front, 1)
    expect_closing_line(front, 1)
    expect_identical(spy_table(front, "resources")$rank, 0:1)

    behind <- spy(c(planted(), "peak", ending), before = launcher("mpich", 2))
    expect_match(behind$stderr, "resident 2[0-9][0-9] MB \\(rank 1\\)")
    expect_planted_peak(behind, 1)
  })
}

test_that("a peak is reported under Open MPI too", {
  for (ending in c("abort", "segv")) {
    expect_planted_peak(spy(c(launcher("openmpi", 2), planted("openmpi"), "peak", ending)), 1)
  }
})

test_that("a peak is reported for sequential, static and scripted commands", {
  static <- spied_program("spy_planted.c", "none", c("-DNO_MPI", "-static"))
  for (ending in c("normal", "kill")) {
    script <- c("sh", "-c", paste("true;", planted("none"), "peak", ending, "; sleep 0.1"))
    for (words in list(c(planted("none"), "peak", ending), c(static, "peak", ending), script)) {
      result <- spy(words)
      expect_planted_peak(result, 0)
      expect_closing_line(result, 0)
    }
  }
})

test_that("a job that runs again under its name starts a log of its own", {
  log <- scratch("log")
  line <- 'for rank in 0 1; do SLURM_PROCID=$rank smpi-zoo spy -o "$0" -- true & done; wait'
  step <- c(SLURM_STEP_NUM_TASKS = 2, SLURM_JOB_ID = 7, SLURM_STEP_ID = 0)
  for (run in 1:2) succeed(run_program(c("sh", "-c", line, log), step))
  expect_identical(spy_table(list(log = log), "resources")$rank, 0:1)
  expect_identical(list.files(file.path(log, "records")), c("7.0", "7.0-2"))
})

test_that("the stack's peak is reported on its rank", {
  result <- succeed(spy(c(launcher("mpich", 2), planted(), "stack")))
  expect_match(result$stderr, "stack 3[.0-9]* MB \\(rank 1\\)")
  expect_lt(spy_table(result, "resources")$stack_max_bytes[1], 1e6)
})

test_that("the log is concluded when the spy itself gets SIGTERM or SIGKILL", {
  for (signal in c(tools::SIGTERM, tools::SIGKILL)) {
    log <- scratch("log")
    process <- start_program(c("smpi-zoo", "spy", "-o", log, "--", "sleep", "100"))
    wait_until(function() file.exists(file.path(log, "spy.meta")), "the spy had started")
    family <- descendants(process)
    tools::pskill(process$get_pid(), signal)
    wait_until_gone(family)
    result <- finish_program(process)
    expect_identical(result$status, -signal)
    expect_match(result$stderr, "elapsed .* resident .* \\(rank 0\\)")
    expect_identical(unname(read.dcf(file.path(log, "spy.meta"))[1, "Finished"]), "yes")
  }
})

test_that("a program can ask for its figures, from C and Fortran", {
  for (source in c("spy_ask.c", "spy_ask.f90")) {
    result <- succeed(run_program(spied_program(source, "none", linking_flags())))
    figures <- scan(text = result$stdout, quiet = TRUE)
    expect_equal(figures[1], 50e6, tolerance = 0.05)
    expect_lt(figures[2], 20e6)
  }
})

test_alone("a polling thread is named, and a sleeping one is not", {
  for (words in list(c(launcher("mpich", 2), planted()), planted("none"))) {
    result <- succeed(spy(c(words, "threads")))
    expect_match(result$stderr, 'thread "poller" .* burns a core by polling')
    expect_no_match(result$stderr, "sleeper")
    threads <- spy_table(result, "threads")
    expect_identical(threads$finding[threads$name == "sleeper"], "")
    expect_gt(threads$cpu_s[threads$name == "poller"], 5 * threads$cpu_s[threads$name == "sleeper"])
  }
})

test_alone("threads that compute beside the main thread are measured, and not named", {
  result <- succeed(spy(spied_program("spy_openmp.c", "none", "-fopenmp")))
  expect_no_match(result$stderr, "polling")
  threads <- spy_table(result, "threads")
  expect_identical(threads$role, c("main", "program"))
  expect_true(all(threads$cpu_s > 0.05))
  expect_equal(spy_table(result, "resources")$cpu_s, 0.6, tolerance = 0.2)
  expect_no_match(succeed(spy(c(launcher("mpich", 2), planted(), "workers")))$stderr, '"worker"')
})

test_alone("a rank that polls while it waits is named, and the one that sleeps is not", {
  result <- succeed(spy(c(launcher("mpich", 2), planted(), "late"), "--live"))
  expect_match(result$stderr, "main thread of rank 0 .* only waits for MPI")
  expect_no_match(result$stderr, "main thread of rank 1|share core|helper")
  ranks <- spy_table(result, "ranks")
  expect_gt(ranks$mpi_s[1], 0.6)
  expect_gt(ranks$span_s[2] - ranks$mpi_s[2], 0.6)
})

test_alone("MPICH's progress thread is named as the library's helper", {
  result <- succeed(
    spy(c(launcher("mpich", 2), planted(), "late"), env = c(MPIR_CVAR_ASYNC_PROGRESS = 1))
  )
  expect_match(result$stderr, "of rank 1 .* helper thread of the MPI library takes a core")
})

test_alone("ranks that share a core are named", {
  core <- parallel::mcaffinity()[1] - 1
  result <- succeed(spy(c(launcher("mpich", 2), "taskset", "-c", core, planted(), "stack")))
  expect_match(result$stderr, paste0("ranks 0, 1 share core ", core, ":"))
  expect_equal(spy_table(result, "resources")$cores, c(core, core))
  expect_true("shared-cores" %in% smpizoo:::spy_codes(smpizoo::read_spy_log(result$log)))
})

test_alone("the load is shown while the program runs", {
  log <- scratch("log")
  words <- c(launcher("mpich", 2), spied_program("spy_halo.c"), "1000000000", 1000, 1)
  process <- start_program(c("smpi-zoo", "spy", "-o", log, "--live", "--", words))
  is_shown <- function() {
    any(
      grepl("% in MPI, [1-9][0-9]* messages/s", readLines(process$get_error_file(), warn = FALSE))
    )
  }
  wait_until(is_shown, "a line showed traffic")
  expect_true(process$is_alive())
  tools::pskill(process$get_pid(), tools::SIGTERM)
  expect_match(finish_program(process)$stderr, "2 rank\\(s\\) sent [1-9]")
})

test_alone("a campaign holds the same figures for the benchmark", {
  campaign <- scratch()
  succeed(smpi_zoo("measure", "--budget", 1, "--only", "zoo", "--max-size", "10MB", "-o", campaign))
  own <- read.csv(file.path(campaign, "resources.csv"))
  expect_identical(names(own), names(spy_table(spy("true"), "resources")))
  expect_identical(own$rank[1:2], 0:1)
  expect_true(all(own$rss_max_bytes > 1e6 & own$virtual_max_bytes > own$rss_max_bytes))
  expect_true(all(own$cpu_s[1:2] > 0 & own$wall_s[1:2] > 0.5))
  expect_identical(sum(read.csv(file.path(campaign, "threads.csv"))$role == "main"), nrow(own))
  expect_refusal(spy("true", log = campaign), "holds a campaign", 2L)
})
