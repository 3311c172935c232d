# Background runs, Slurm sessions and other users, for the tests of life on a cluster.

start_program <- function(words, wd = NULL) {
  words <- as.character(words)
  processx::process$new(
    words[1], words[-1],
    stdout = "|", stderr = scratch("stderr"), wd = wd, cleanup_tree = TRUE
  )
}

wait_until <- function(is_true, what, limit_s = 90) {
  deadline <- Sys.time() + limit_s
  while (!is_true()) {
    if (Sys.time() > deadline) stop("waited in vain until ", what, call. = FALSE)
    Sys.sleep(0.05)
  }
}

# The same fields as run_program() gives.
finish_program <- function(process) {
  wait_until(function() !process$is_alive(), "the program ended")
  stderr <- paste(readLines(process$get_error_file(), warn = FALSE), collapse = "\n")
  list(status = process$get_exit_status(), stdout = process$read_output(), stderr = stderr)
}

descendants <- function(process) ps::ps_children(process$as_ps_handle(), recursive = TRUE)

# Both take a process that has just ended in their stride.
process_name <- function(handle) tryCatch(ps::ps_name(handle), error = function(gone) "")
is_running <- function(handle) {
  tryCatch(ps::ps_status(handle) != "zombie", error = function(gone) FALSE)
}

wait_until_gone <- function(handles) {
  wait_until(function() !any(vapply(handles, is_running, NA)), "all processes were gone", 40)
}

recorded <- function(campaign, key) unname(read.dcf(file.path(campaign, "zoo.meta"), key)[1, 1])

recorded_hosts <- function(campaign) strsplit(recorded(campaign, "Hosts"), ", ")[[1]]

# Runs bash lines in `folder` on a testbed; they stop at the first that fails.
testbed_script <- function(options, lines, folder, timeout_s = 180, ...) {
  dir.create(folder, showWarnings = FALSE)
  script <- paste(c("set -e", lines), collapse = "\n")
  on_testbed(options, c("bash", "-c", script), wd = folder, timeout_s = timeout_s, ...)
}

# A bash line that waits until a campaign holds enough samples for a fit.
await_samples <- function(campaign) {
  sprintf("until [ $(cat %s/zoo.csv 2>/dev/null | wc -l) -gt 3000 ]; do sleep 0.1; done", campaign)
}

expect_fitted_as_partial <- function(campaign) {
  testthat::expect_identical(recorded(campaign, "Finished"), "no")
  fit <- succeed(smpi_zoo("fit", campaign))
  testthat::expect_match(fit$stderr, "the campaign is partial")
  testthat::expect_true(file.exists(file.path(campaign, "platform.xml")))
}

# A folder that every user may enter and write, unlike R's own. It goes when the test ends.
public_folder <- function(envir = parent.frame()) {
  folder <- withr::local_tempdir("smpi-zoo-test", tmpdir = "/tmp", .local_envir = envir)
  Sys.chmod(folder, "1777", use_umask = FALSE)
  folder
}

# The smpi-zoo command of a copy of this build, which every user may read.
copy_build <- function(folder) {
  dir.create(folder, showWarnings = FALSE)
  file.copy(file.path(BUILD, c("bin", "lib")), folder, recursive = TRUE)
  succeed(run_program(c("chmod", "-R", "go=rX", file.path(folder, c("bin", "lib")))))
  file.path(folder, "bin", "smpi-zoo")
}

# The words that run a command as an ordinary user, whose home is `home`.
as_ordinary_user <- function(home) {
  demotion <- c("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
  c(
    if (Sys.info()[["effective_user"]] == "root") demotion,
    "env", "-i", paste0("HOME=", home), "PATH=/usr/local/bin:/usr/bin:/bin"
  )
}

ODD_NAME <- "it's 50%j \"odd\" $(touch ran) `touch ran` #1"
BRIEF_RUN <- "smpi-zoo measure --only zoo --budget 0.1 --max-size 10kB --patience 20"

make <- function(..., wd = ROOT, timeout_s = 900) {
  run_program(c("make", "-sj2", ...), c(MAKEFLAGS = ""), timeout_s, wd)
}

# A live run's verdict depends on how quiet the machine is, so tests/benchmarks holds that. Whatever
# it is, the run must finish, write its files, and fail just if the verdict is bad.
expect_main_job_done <- function(result, campaign) {
  said <- paste(result$stdout, result$stderr)
  testthat::expect_match(result$stdout, "(?m)^Verdict: (good|usable|bad)", perl = TRUE, info = said)
  testthat::expect_identical(result$status != 0, grepl("Verdict: bad", result$stdout), info = said)
  made <- c("zoo.csv", "model.json", "platform.xml", "hostfile", "report.html")
  testthat::expect_identical(setdiff(made, list.files(campaign)), character(), info = said)
  testthat::expect_identical(recorded(campaign, "Finished"), "yes")
  invisible(result)
}

# A PATH on which flock behaves as on some shared file system: it runs this shell line.
path_with_flock <- function(line) {
  writeLines(c("#!/bin/sh", line), flock <- scratch("flock"))
  Sys.chmod(flock)
  paste(dirname(flock), Sys.getenv("PATH"), sep = ":")
}

start_measuring <- function(campaign) {
  words <- c("smpi-zoo", "measure", "--only", "zoo", "--budget", 20, "-o", campaign)
  process <- start_program(words)
  samples <- file.path(campaign, "zoo.csv")
  wait_until(function() isTRUE(file.size(samples) > 2e5), "samples came")
  process
}
