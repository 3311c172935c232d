# Runs programs as a user would. Each result has `status`, `stdout` and `stderr`.

run_program <- function(words, env = character(), timeout_s = 120, wd = NULL) {
  words <- as.character(words)
  processx::run(
    words[1], words[-1],
    env = if (length(env)) c("current", env), timeout = timeout_s, wd = wd,
    error_on_status = FALSE, cleanup_tree = TRUE
  )
}

smpi_zoo <- function(..., env = character(), timeout_s = 120, wd = NULL) {
  run_program(c("smpi-zoo", ...), env, timeout_s, wd)
}

# `options` are the testbed's, and `words` the command that runs in it.
on_testbed <- function(options, words, ...) smpi_zoo("testbed", options, "--", words, ...)

# Returns the result; stops with the program's own words if it failed.
succeed <- function(result) {
  if (!identical(result$status, 0L)) {
    stop("status ", result$status, "\n", result$stdout, result$stderr, call. = FALSE)
  }
  invisible(result)
}

expect_refusal <- function(result, message, status = 1L) {
  testthat::expect_identical(result$status, status)
  testthat::expect_match(result$stderr, message)
  testthat::expect_no_match(result$stderr, "internal error")
}

# Builds a file of tests/programs, and returns the program's path.
compile <- function(source, compiler = "mpicc.mpich", flags = character()) {
  program <- scratch(tools::file_path_sans_ext(basename(source)))
  path <- file.path(ROOT, "tests", "programs", source)
  succeed(run_program(c(compiler, "-O2", path, "-o", program, flags)))
  program
}

# The smpi-zoo command of a second build, made once, that measures with Open MPI.
open_mpi_command <- function() {
  build <- file.path(BUILD, "openmpi")
  make <- c("make", "-sj2", "measuring", paste0("BUILD=", build), "MPICC=mpicc.openmpi")
  succeed(run_program(c("flock", paste0(build, ".lock"), make), c(MAKEFLAGS = ""), wd = ROOT))
  file.path(build, "bin", "smpi-zoo")
}
