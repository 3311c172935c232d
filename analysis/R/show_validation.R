# A large error that chance could explain proves nothing, either way.
shown_verdicts <- function(verdicts, is_large) {
  replace(verdicts, verdicts == "good" & is_large, "unclear")
}

format_zoo_errors <- function(errors, is_summary) {
  measures <- c("error", "scatter", "beyond_smpi", "default_error")
  operation <- factor(errors$operation, OPERATIONS)
  rows <- bind_rows(lapply(split(errors, operation, drop = TRUE), function(part) {
    means <- lapply(part[measures], function(error) {
      c(error, expm1(stats::weighted.mean(log1p(error), part$observations)))
    })
    limits <- VERDICT_LIMITS[[if (part$operation[1] == "pingpong") "pingpong" else "other"]]
    is_large <- part$error - part$beyond_smpi > limits[["usable"]]
    data.frame(
      operation = c(part$operation[1], rep("", nrow(part))), sizes = c(format_range(part), "all"),
      observations = c(part$observations, sum(part$observations)), means,
      verdict = c(shown_verdicts(part$verdict, is_large), worst_verdict(part$verdict))
    )
  }))
  rows[measures] <- lapply(rows[measures], format_percent)
  names(rows) <- c(
    "operation", "sizes", if (is_summary) "rows" else "held out", "error", "scatter", "beyond SMPI",
    "SMPI default", "verdict"
  )
  format_table(rows, left = c("operation", "sizes", "verdict"))
}

format_patterns <- function(rows, model) {
  causes <- tolower(setdiff(names(beyond_smpi(model)), c("Progress", "Waste")))
  means <- pattern_means(rows)
  is_large <- abs(log1p(rows$error)) > log1p(PATTERN_LIMITS[["usable"]])
  c(
    "SimGrid against patterns, which are never fitted (the time of one step)",
    format_table(left = c("pattern", "verdict"), list(
      pattern = rows$pattern, ranks = rows$ranks,
      size = format_bytes(rows$size_bytes), measured = format_seconds(rows$measured_s),
      predicted = format_seconds(rows$simulated_s), error = format_signed_percent(rows$error),
      scatter = format_percent(rows$scatter),
      "SMPI default" = format_signed_percent(rows$default_error),
      verdict = shown_verdicts(rows$verdict, is_large)
    )),
    sprintf(
      "  Mean error of %s patterns: %s (SMPI default: %s)", means$kind,
      format_percent(means$error), format_percent(means$default_error)
    ),
    if (length(causes) && any(rows$verdict != "good")) {
      sprintf("  Measured causes that SMPI cannot express: %s (see `fit`).", toString(causes))
    },
    if (any(rows$verdict == UNJUDGED)) {
      "  unjudged: the ranks outnumbered the cores, so small messages timed the scheduler."
    }
  )
}

format_verdict <- function(validation) {
  shown <- utils::head(validation$reasons, 3)
  more <- length(validation$reasons) - length(shown)
  c(
    if (length(shown)) "What holds the verdict down:",
    format_paragraph(sprintf("- %s", shown)),
    if (more) sprintf("  - and %d more, which --verbose and the report show", more),
    sprintf("Verdict: %s", validation$verdict)
  )
}

format_judgement <- function(validation) {
  pingpong <- validation$errors[validation$errors$operation == "pingpong", ]
  patterns <- if (NROW(validation$patterns)) pattern_means(validation$patterns)
  means <- function(column) format_percent(c(mean_error(pingpong, column), patterns[[column]]))
  c(
    validation_title(validation),
    format_table(list(
      "mean error of" = c("ping-pong", sprintf("%s patterns", patterns$kind)),
      "this platform" = means("error"), "SMPI default" = means("default_error")
    )),
    format_verdict(validation)
  )
}

validation_title <- function(validation) {
  if (validation$is_summary) {
    "SimGrid against the table's own rows: they are too few to hold any out of the fit"
  } else {
    "SimGrid against samples that the fit did not use"
  }
}

#' @export
format.smpizoo_validation <- function(x, ...) {
  c(
    validation_title(x),
    format_zoo_errors(x$errors, x$is_summary),
    format_paragraph(paste(
      "scatter: the measurement's own uncertainty. beyond SMPI: the error that no configuration",
      "avoids, since SMPI cannot overlap a send with its receive. SMPI default: the error of the",
      "same links without the configuration."
    )),
    format_places(x$places),
    format_noise_errors(x$noise),
    "",
    if (NROW(x$patterns)) c(format_patterns(x$patterns, x$model), ""),
    format_verdict(x)
  )
}

#' @export
print.smpizoo_validation <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
