# Rscript tests/run.R BUILD quick|long [PATTERN]: runs the tests whose file names match, and ends
# with "N passed, N failed". `quick` is the C unit tests, the R package's and the end-to-end ones.
# Files run side by side, one a core. Then the tests declared by test_alone() run, one at a time.
arguments <- commandArgs(trailingOnly = TRUE)
pattern <- if (length(arguments) > 2) arguments[3] else ""
suppressPackageStartupMessages(library(testthat))
source("tests/support/setup.R")
use_build(arguments[1])

MOST_WORKERS <- 4

run_c_tests <- function(source) {
  program <- file.path(BUILD, "tests", sub("^[^/]*/(.*)[.]c$", "\\1", source))
  output <- suppressWarnings(
    system2(program, stdout = TRUE, stderr = TRUE, env = "CMOCKA_MESSAGE_OUTPUT=TAP", timeout = 120)
  )
  crashed <- !is.null(attr(output, "status")) || !any(startsWith(output, "ok "))
  if (crashed) writeLines(output)
  c(sum(startsWith(output, "ok ")), max(sum(startsWith(output, "not ok ")), crashed), 0)
}

# `passed_over` is test_that or test_alone: the tests that it declares have their turn elsewhere.
run_r_tests <- function(file, passed_over) {
  package <- if (startsWith(file, "analysis/")) "smpizoo"
  env <- testthat::test_env(package)
  env[[passed_over]] <- function(...) NULL
  report <- utils::capture.output(results <- as.data.frame(testthat::test_file(
    file,
    reporter = testthat::SummaryReporter$new(show_praise = FALSE, omit_dots = TRUE),
    env = env, package = package, load_package = if (is.null(package)) "none" else "installed"
  )))
  failed <- results$failed > 0 | results$error
  skipped <- results$skipped & !failed
  if (any(failed | skipped | results$warning > 0)) writeLines(report)
  c(sum(!failed & !skipped), sum(failed), sum(skipped))
}

# Returns the numbers of tests that passed, failed and were skipped. It prints in one piece.
run_file <- function(file, is_alone = FALSE) {
  # processx marks the processes that it may kill with a random name, and tests set seeds.
  set.seed(NULL)
  report <- utils::capture.output(elapsed_s <- system.time(gcFirst = FALSE, {
    counts <- if (endsWith(file, ".c")) {
      run_c_tests(file)
    } else {
      run_r_tests(file, passed_over = if (is_alone) "test_that" else "test_alone")
    }
  })[["elapsed"]])
  outcome <- sprintf(
    "%-6s %s (%d tests%s, %.0f s)", if (counts[2]) "FAILED" else "ok", file, sum(counts),
    if (is_alone) " alone" else "", elapsed_s
  )
  cat(paste0(c(report, outcome), "\n", collapse = ""))
  counts
}

# Each worker takes the next free file, and lives on so that its files can share their fixtures.
run_side_by_side <- function(files) {
  claims <- scratch("claims")
  dir.create(claims)
  claim_of <- stats::setNames(file.path(claims, seq_along(files)), files)
  result_of <- function(file) file.path(claim_of[[file]], "counts.rds")
  work <- function() {
    for (file in files) {
      is_mine <- dir.create(claim_of[[file]], showWarnings = FALSE)
      if (is_mine) try(saveRDS(run_file(file), result_of(file)))
    }
  }
  workers <- min(length(files), length(parallel::mcaffinity()), MOST_WORKERS)
  parallel::mccollect(lapply(seq_len(workers), function(worker) parallel::mcparallel(work())))
  lapply(files, function(file) {
    if (file.exists(result_of(file))) {
      return(readRDS(result_of(file)))
    }
    cat("FAILED", file, "(it did not run to its end)\n")
    c(0, 1, 0)
  })
}

r_files <- function(folder) list.files(folder, "^test-.*[.]R$", full.names = TRUE)
c_files <- function(folders) list.files(folders, "_test[.]c$", recursive = TRUE, full.names = TRUE)

# The short files come last, so that the workers end together.
files <- grep(pattern, value = TRUE, if (arguments[2] == "long") {
  r_files("tests/long")
} else {
  c(r_files("tests"), r_files("analysis/tests/testthat"), c_files(c("bench", "spy", "runtime")))
})
calls <- function(file, name) endsWith(file, ".R") && name %in% all.names(parse(file))
alone <- Filter(function(file) calls(file, "test_alone"), files)
together <- Filter(function(file) !file %in% alone || calls(file, "test_that"), files)

testthat::local_edition(3, globalenv())
results <- c(run_side_by_side(together), lapply(alone, run_file, is_alone = TRUE))
counts <- Reduce(`+`, results, c(passed = 0, failed = 0, skipped = 0))
if (counts[["skipped"]]) cat(counts[["skipped"]], "skipped, for the reasons above\n")
failed <- counts[["failed"]] + counts[["skipped"]] * nzchar(Sys.getenv("SMPI_ZOO_FORBID_SKIPS"))
cat(sprintf("%d passed, %d failed\n", counts[["passed"]], failed))
quit(status = as.integer(failed > 0 || counts[["passed"]] == 0))
