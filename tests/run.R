# Rscript tests/run.R BUILD quick|long [PATTERN]: runs the tests whose file names match, and ends
# with "N passed, N failed". `quick` is the C unit tests, the R package's and the end-to-end ones.
arguments <- commandArgs(trailingOnly = TRUE)
pattern <- if (length(arguments) > 2) arguments[3] else ""
source("tests/support/setup.R")
use_build(arguments[1])

run_c_tests <- function(source) {
  program <- file.path(BUILD, "tests", sub("[.]c$", "", source))
  output <- suppressWarnings(
    system2(program, stdout = TRUE, stderr = TRUE, env = "CMOCKA_MESSAGE_OUTPUT=TAP", timeout = 120)
  )
  crashed <- !is.null(attr(output, "status")) || !any(startsWith(output, "ok "))
  if (crashed) writeLines(output)
  c(sum(startsWith(output, "ok ")), max(sum(startsWith(output, "not ok ")), crashed), 0)
}

run_r_tests <- function(file, package = NULL) {
  results <- as.data.frame(testthat::test_file(
    file,
    reporter = testthat::SummaryReporter$new(show_praise = FALSE, omit_dots = TRUE),
    package = package, load_package = if (is.null(package)) "none" else "installed"
  ))
  failed <- results$failed > 0 | results$error
  skipped <- results$skipped & !failed
  c(sum(!failed & !skipped), sum(failed), sum(skipped))
}

run_files <- function(files, run, ...) {
  vapply(grep(pattern, files, value = TRUE), function(file) {
    elapsed_s <- system.time(counts <- run(file, ...))[["elapsed"]]
    outcome <- if (counts[2]) "FAILED" else "ok"
    cat(sprintf("%-6s %s (%d tests, %.0f s)\n", outcome, file, sum(counts), elapsed_s))
    counts
  }, c(passed = 0, failed = 0, skipped = 0))
}

r_files <- function(folder) list.files(folder, "^test-.*[.]R$", full.names = TRUE)

testthat::local_edition(3, globalenv())
counts <- rowSums(if (arguments[2] == "long") {
  run_files(r_files("tests/long"), run_r_tests)
} else {
  cbind(
    run_files(list.files(c("bench", "spy"), "_test[.]c$", recursive = TRUE), run_c_tests),
    run_files(r_files("analysis/tests/testthat"), run_r_tests, package = "smpizoo"),
    run_files(r_files("tests"), run_r_tests)
  )
})
if (counts[["skipped"]]) cat(counts[["skipped"]], "skipped, for the reasons above\n")
failed <- counts[["failed"]] + counts[["skipped"]] * nzchar(Sys.getenv("SMPI_ZOO_FORBID_SKIPS"))
cat(sprintf("%d passed, %d failed\n", counts[["passed"]], failed))
quit(status = as.integer(failed > 0 || counts[["passed"]] == 0))
