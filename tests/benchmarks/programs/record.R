# The first stage: everything that needs real ranks, and so an idle machine.
#   FOLDER/bin/                   the examples, built for each library and for SimGrid
#   FOLDER/SETTING/campaign/      the calibration
#   FOLDER/SETTING/PROGRAM/       real.csv, and the logs trace/ and shm-trace/

# The calibration runs between the real runs, since the machine's speed drifts.
ROUNDS_BEFORE_CALIBRATION <- 2
TRACED_ROUNDS <- c(1, 3, 5)

example_path <- function(folder, program, mpi) file.path(folder, "bin", paste0(program, ".", mpi))

build_example <- function(folder, program, mpi) {
  source <- file.path(ROOT, "examples", EXAMPLES[[program]])
  compiler <- if (endsWith(source, ".c")) "mpicc" else "mpif90"
  compiler <- if (mpi == "smpi") paste0("s", compiler) else paste0(compiler, ".", mpi)
  extra <- if (mpi == "mpich") file.path(ROOT, "examples", "finalize.c")
  output <- example_path(folder, program, mpi)
  dir.create(dirname(output), showWarnings = FALSE, recursive = TRUE)
  succeed(run_program(c(compiler, "-O2", source, extra, "-o", output, "-lm"), wd = tempdir()))
}

# The words that put a command on a case's network, and those that start its ranks there.
network_words <- function(case) {
  rate <- if (nzchar(case$rate)) c("--rate", case$rate)
  if (case$network != "shm") c("smpi-zoo", "testbed", "--nodes", case$nodes, rate, "--")
}

launch_words <- function(case) {
  hosts <- paste0("node", seq_len(case$nodes), collapse = ",")
  has_cores <- case$nodes <= length(parallel::mcaffinity())
  c(
    launcher(case$mpi, case$nodes),
    if (case$network != "shm") c(if (case$mpi == "mpich") "-hosts" else "-H", hosts),
    if (has_cores) file.path(ROOT, "tests", "benchmarks", "programs", "pin"),
    if (!has_cores && case$mpi == "openmpi") c("--mca", "mpi_yield_when_idle", 1)
  )
}

# A case with the `words` of its program, and the `work` folder to run them in.
prepared <- function(case, folder) {
  case$work <- dirname(scratch())
  case$words <- if (case$program %in% names(EXAMPLES)) {
    c(example_path(folder, case$program, case$mpi), case$size, case$repeats)
  } else {
    withr::with_dir(case$work, APPLICATIONS[[case$program]](case$size, case$repeats))
  }
  case
}

# R would wake for each line of a pipe, and take a rank's core for a millisecond. It would spin on a
# closed one, so the shell stays.
run_undisturbed <- function(words, ...) {
  output <- scratch("output")
  result <- run_program(c("sh", "-c", '("$@") >"$0" 2>&1; exit', output, words), ...)
  succeed(replace(result, "stdout", paste(readLines(output), collapse = "\n")))
}

run_case <- function(case, before = NULL) {
  words <- c(network_words(case), before, launch_words(case), case$words)
  one_thread <- c(OMP_NUM_THREADS = 1, OPENBLAS_NUM_THREADS = 1)
  run_undisturbed(words, one_thread, timeout_s = 120, wd = case$work)
}

spy_on_case <- function(case, options = NULL) {
  log <- scratch("log")
  run_case(case, c("smpi-zoo", "spy", "-o", log, options, "--"))
  log
}

logged_ranks <- function(log) utils::read.csv(file.path(log, "ranks.csv"))

logged_span_s <- function(log) {
  ranks <- logged_ranks(log)
  max(ranks$start_s + ranks$span_s) - min(ranks$start_s)
}

printed_elapsed_s <- function(result) {
  stopifnot(grepl("Result: right", result$stdout))
  as.numeric(sub(".*Elapsed: (\\S+) s.*", "\\1", result$stdout))
}

run_round <- function(case, round) {
  if (round > case$rounds) {
    return(NULL)
  }
  is_traced <- function(origin) origin %in% origins(case) && round %in% TRACED_ROUNDS
  # Where no trace is needed, one log still gives the share of time in MPI.
  trace <- if (is_traced("trace") || round == 1) spy_on_case(case, "--trace")
  # From MPI_Init to MPI_Finalize. The applications do not print that time, so the spy takes it.
  real_s <- if (case$program %in% names(EXAMPLES)) {
    printed_elapsed_s(run_case(case))
  } else {
    logged_span_s(if (is.null(trace)) spy_on_case(case) else trace)
  }
  on_shm <- utils::modifyList(case, list(network = "shm"))
  shm_trace <- if (is_traced("shm-trace")) spy_on_case(on_shm, "--trace")
  list(real_s = real_s, trace = trace, "shm-trace" = shm_trace)
}

# Of several traces, that of the median length is kept.
store_rounds <- function(case, rounds, folder) {
  place <- file.path(folder, case$name)
  unlink(place, recursive = TRUE)
  dir.create(place, recursive = TRUE)
  for (origin in c("trace", "shm-trace")) {
    logs <- unlist(lapply(rounds, `[[`, origin))
    if (is.null(logs)) next
    typical <- logs[order(vapply(logs, logged_span_s, 1))[ceiling(length(logs) / 2)]]
    succeed(run_program(c("mv", typical, file.path(place, origin))))
    unlink(logs, recursive = TRUE)
  }
  ranks <- logged_ranks(file.path(place, "trace"))
  real <- data.frame(
    size = case$size, repeats = case$repeats, real_s = unlist(lapply(rounds, `[[`, "real_s")),
    mpi_share = sum(ranks$mpi_s) / sum(ranks$span_s)
  )
  utils::write.csv(real, file.path(place, "real.csv"), row.names = FALSE)
  message(sprintf(
    "%-26s %.3f s, %2.0f%% in MPI, %d events", case$name, stats::median(real$real_s),
    100 * real$mpi_share[1], sum(ranks$events)
  ))
}

calibrate <- function(case, campaign) {
  unlink(campaign, recursive = TRUE)
  options <- c("--only", "zoo,jumbo", "--rounds", "auto", "--budget", case$budget_s)
  measure <- c("smpi-zoo", "measure", "--mpi", case$mpi, options, "-o", campaign)
  run_undisturbed(c(network_words(case), measure))
}

record_setting <- function(cases, folder, rounds, calibrates) {
  programs <- lapply(rows_of(cases[cases$program != "patterns", ]), prepared, folder)
  by_round <- lapply(seq_len(rounds), function(round) {
    runs <- lapply(programs, run_round, round)
    if (calibrates && round == min(rounds, ROUNDS_BEFORE_CALIBRATION)) {
      message("Calibrating ", cases$setting[1])
      calibrate(cases[1, ], file.path(folder, cases$setting[1], "campaign"))
    }
    runs
  })
  for (index in seq_along(programs)) {
    store_rounds(programs[[index]], lapply(by_round, `[[`, index), folder)
  }
}

record <- function(cases, folder, rounds, calibrates) {
  for (program in intersect(names(EXAMPLES), cases$program)) {
    for (mpi in c("smpi", unique(cases$mpi))) build_example(folder, program, mpi)
  }
  for (setting in unique(cases$setting)) {
    record_setting(cases[cases$setting == setting, ], folder, rounds, calibrates)
  }
}
