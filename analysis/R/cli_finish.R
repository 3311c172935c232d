# Not for users: `run` calls it once the benchmark has ended.
finish_command <- function() {
  list(
    usage = "DIR [options]", description = "Fits, validates and reports a fresh campaign.",
    options = list(noisy_flag(), verbose_flag()), inputs = c(1, 1), run = run_finish
  )
}

run_finish <- function(path, options) {
  fitted <- fit_folder(path, options)
  # A failed replay or a bad verdict needs its page most of all; and a platform serves without one.
  outcome <- if (!is.null(fitted)) {
    writeLines("")
    tryCatch(run_validate(path, options), smpizoo_error = identity)
  }
  page <- or_caution(
    write_report(path, file.path(path, "report.html")),
    "no page was written, and `smpi-zoo report` tries again"
  )
  if (inherits(outcome, "error")) stop(outcome)
  writeLines(c(
    "", if (!is.null(page)) sprintf("Report: %s", file.path(path, "report.html")),
    if (identical(outcome, 0L)) offer_simulation(path, fitted$line)
  ))
  outcome %||% 0L
}
