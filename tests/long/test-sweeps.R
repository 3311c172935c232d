# Sweeps side by side, on Slurm's nodes, and after a stop.

CAMPAIGN <- released("campaign")
AMDAHL <- compile("amdahl.c", "smpicc")
EXACT <- "--cfg=smpi/simulate-computation:no"

test_that("--jobs changes neither the table nor the output, and each run reads the input", {
  results <- lapply(c(1, 3), function(jobs) {
    csv <- scratch("sweep.csv")
    result <- succeed(run_program(c(
      "sh", "-c", 'echo typed | "$@"', "sh", "smpi-zoo", "simulate", CAMPAIGN, EXACT,
      "--jobs", jobs, "--nodes", "4,2", "--latency", "1x,9x", "--csv", csv,
      "--", AMDAHL, 3, "serial=10", "{ranks}"
    )))
    left <- list.files(dirname(csv), all.files = TRUE, no.. = TRUE)
    expect_setequal(left, c("sweep.csv", "sweep.png"))
    expect_match(result$stderr, "Weak scaling")
    list(result$stdout, readLines(csv))
  })
  printed <- sprintf("%1$d ranks: 3 serial=10 %1$d < typed\n", c(4, 2))
  expect_identical(results[[1]][[1]], paste(printed, collapse = ""))
  expect_identical(results[[2]], results[[1]])
})

test_that("a stopped sweep resumes, unless something that it depends on has changed", {
  dir.create(folder <- scratch())
  inside <- function(name) file.path(folder, name)
  file.copy(AMDAHL, inside("program"))
  writeLines("1", inside("deck.in"))
  writeLines("typed", input <- scratch("input"))
  command <- c("./program", 1, "gate=3")
  words <- c("simulate", CAMPAIGN, EXACT, "--nodes", "2,3", "-o", "out", "--", command)
  start <- function() {
    unlink(inside(".open"))
    processx::process$new("smpi-zoo", words, wd = folder, stdin = input, stdout = "|", stderr = "|")
  }
  # Runs up to the last point, and gives what it printed.
  stopped <- function(signal = tools::SIGTERM) {
    sweep <- start()
    withr::defer(sweep$kill())
    printed <- ""
    while (sweep$is_alive() && !grepl("3 ranks", printed)) {
      sweep$poll_io(1000)
      printed <- paste0(printed, sweep$read_output())
    }
    sweep$signal(signal)
    paste(printed, sweep$wait(20000)$read_all_error())
  }
  expect_match(stopped(tools::SIGKILL), "^2 ranks")
  expect_match(stopped(tools::SIGINT), "^3 ranks.*< typed.*Resuming after 1 of 2 points")
  anew <- function(what) expect_match(stopped(), paste0("^2 ranks.*has changed: ", what))
  writeLines("other", input)
  anew("the standard input")
  writeLines("22", inside("deck.in"))
  anew("deck.in")
  cat("\n", file = inside("program"), append = TRUE)
  anew("the program")
  withr::local_envvar(PROBLEM_SIZE = "7")
  anew("the environment")

  tables <- Sys.glob(inside("out/*.csv"))
  last <- start()
  file.create(inside(".open"))
  expect_match(last$read_all_output(), "^3 ranks")
  expect_identical(last$wait(60000)$get_exit_status(), 0L)
  expect_identical(Sys.glob(inside("out/*.csv")), tables)
  expect_identical(utils::read.csv(tables[which.max(file.mtime(tables))])$nodes, 2:3)
  expect_length(Sys.glob(inside("out/.sweep*")), 0)
})

test_that("in a Slurm allocation, timed points get a node each, and end with their sweep", {
  folder <- scratch("session")
  sweep <- 'salloc -Q -N2 smpi-zoo simulate "$CAMPAIGN" --jobs 4 -o out'
  result <- succeed(testbed_script("--slurm", folder = folder, c(
    paste("echo typed |", sweep, '--nodes 2,3 --bandwidth 1x,2x -- "$AMDAHL" 1 serial=1e6 host=1'),
    "cat >stop.sh <<'END'",
    'smpi-zoo simulate "$CAMPAIGN" --jobs 2 -o stopped --nodes 2,3 \\',
    '  -- "$AMDAHL" 1 gate={ranks} </dev/null &',
    "steps() { squeue --steps --noheader | wc -l; }",
    'until [ "$(steps)" = 2 ]; do sleep 0.2; done',
    "kill -KILL $!",
    'until [ "$(steps)" = 0 ]; do sleep 0.2; done',
    "END", "salloc -Q -N2 timeout 100 bash stop.sh"
  ), env = c(CAMPAIGN = CAMPAIGN, AMDAHL = AMDAHL)))
  expect_match(result$stdout, "^2 ranks[^\n]* on node1 < typed\n3 ranks[^\n]* on node2 < typed\n$")
  rows <- utils::read.csv(file.path(folder, "out", "sweep.csv"))
  expect_identical(rows$nodes, c(2L, 2L, 3L, 3L))
  expect_true(all(rows$predicted_s >= 1))
})

test_that("ranks that cannot fit are refused early, but not a few large ones", {
  limited <- function(...) {
    words <- c("smpi-zoo", "simulate", CAMPAIGN, EXACT, "--nodes", 64, "--", AMDAHL, 1, ...)
    limit <- 'ulimit -v 2000000 && OPENBLAS_NUM_THREADS=1 exec "$@"'
    run_program(c("bash", "-c", limit, "bash", words))
  }
  expect_refusal(limited("megabytes=80"), "64 ranks would take [45][.0-9]* GB .* 2.05 GB may")
  succeed(limited("megabytes=150", "holders=2"))
})
