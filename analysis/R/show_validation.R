# A validation in words and tables. The page shows the same columns.

MOST_WORST_ROWS <- 5

range_columns <- function(errors, is_summary) {
  titles <- c(
    error = "error", scatter = "scatter", beyond_smpi = "beyond SMPI", plain_error = "plain XML",
    default_error = "SMPI default"
  )
  titles <- titles[names(titles) %in% names(errors)]
  operation <- factor(errors$operation, OPERATIONS)
  bind_rows(lapply(split(errors, operation, drop = TRUE), function(part) {
    measures <- lapply(names(titles), function(name) {
      format_percent(c(part[[name]], mean_error(part, name)))
    })
    stats::setNames(
      data.frame(
        c(part$operation[1], rep("", nrow(part))), c(format_range(part), "all"),
        c(part$observations, sum(part$observations)), measures,
        c(part$verdict, worst_verdict(part$verdict))
      ),
      c("operation", "sizes", if (is_summary) "rows" else "held out", titles, "verdict")
    )
  }))
}

time_columns <- function(rows) {
  signed <- function(name) if (name %in% names(rows)) format_signed_percent(rows[[name]])
  causes <- ifelse(rows$verdict == "usable", rows$cause %||% "", "")
  Filter(length, list(
    measured = format_seconds(rows$measured_s), predicted = format_seconds(rows$simulated_s),
    error = signed("error"), scatter = format_percent(rows$scatter),
    "plain XML" = signed("plain_error"), "SMPI default" = signed("default_error"),
    verdict = paste0(rows$verdict, ifelse(nzchar(causes), paste0(": ", causes), ""))
  ))
}

# NULL if the campaign has none of these experiments. Of a table by sizes, only the worst rows.
parameter_columns <- function(validation) {
  tables <- Filter(NROW, validation[intersect(names(trial_words()), names(validation))])
  rows <- Map(function(table, name) {
    is_worst <- rank(-log_miss(table$error), ties.method = "first") <= MOST_WORST_ROWS
    is_shown <- is.null(table$from_bytes) | is_worst | table$verdict %in% c("usable", "bad")
    data.frame(table[names(table) != "test"], test = name(table))[is_shown, ]
  }, tables, trial_words()[names(tables)])
  if (length(rows)) {
    rows <- as.data.frame(data.table::rbindlist(rows, fill = TRUE))
    c(list(test = rows$test), time_columns(rows))
  }
}

format_inside <- function(errors) {
  if (NROW(errors)) {
    columns <- range_columns(errors[names(errors) != "beyond_smpi"], FALSE)
    c("", "Inside a node", format_table(columns, c("operation", "sizes", "verdict")))
  }
}

format_patterns <- function(rows) {
  means <- pattern_means(rows)
  c(
    "", "SimGrid against patterns, which are never fitted (the time of one step)",
    format_table(left = c("pattern", "verdict"), c(
      list(pattern = rows$pattern, ranks = rows$ranks, size = format_bytes(rows$size_bytes)),
      time_columns(rows)
    )),
    sprintf(
      "  Mean error of %s patterns: %s (SMPI default: %s)", means$kind,
      format_percent(means$error), format_percent(means$default_error)
    ),
    if (any(rows$verdict == UNJUDGED)) {
      "  unjudged: the ranks outnumbered the cores, so small messages timed the scheduler."
    }
  )
}

format_parameters <- function(columns) {
  if (length(columns)) {
    lines <- format_table(columns, c("test", "verdict"))
    c("", "SimGrid against the experiments that set its other parameters", lines)
  }
}

# A rate that no ping-pong measured is said even beside a fault, which it may explain.
ALWAYS_REASONS <- c("rate_streamed", "rate_unmeasured")

# The findings that decided the verdict, in words.
verdict_reasons <- function(validation) {
  is_decisive <- allowed_verdicts(validation$findings) == validation$verdict &
    validation$verdict != "good" | finding_codes(validation$findings) %in% ALWAYS_REASONS
  say_findings(validation$findings[is_decisive])
}

# The first reason, and as many more as fit in `most_lines`, their title included.
format_reasons <- function(validation, most_lines) {
  reasons <- lapply(sprintf("- %s", verdict_reasons(validation)), format_paragraph)
  is_shown <- cumsum(lengths(reasons)) < most_lines | seq_along(reasons) == 1
  rest <- sprintf(" (%d of %d reasons; --verbose has all)", sum(is_shown), length(reasons))
  c(
    if (length(reasons)) paste0("What holds the verdict down", if (!all(is_shown)) rest, ":"),
    unlist(reasons[is_shown])
  )
}

# The reasons get half of the lines, and the scope what they leave.
format_verdict <- function(validation, most_lines) {
  room <- most_lines - 1
  reasons <- format_reasons(validation, room / 2)
  scope <- format_scope(validation, room - length(reasons))
  c(within_lines(c(scope, reasons), room), sprintf("Verdict: %s", validation$verdict))
}

judged_name <- function(validation) {
  if (isTRUE(validation$has_runtime)) "simulate" else "this platform"
}

# The mean errors, in a column for each way to simulate.
mean_error_columns <- function(validation) {
  pingpong <- validation$errors[validation$errors$operation == "pingpong", ]
  patterns <- if (NROW(validation$patterns)) pattern_means(validation$patterns)
  columns <- c(
    stats::setNames("error", judged_name(validation)),
    platform.xml = if (isTRUE(validation$has_runtime)) "plain_error",
    "SMPI default" = "default_error"
  )
  c(
    list("mean error of" = c("ping-pong", sprintf("%s patterns", patterns$kind))),
    lapply(columns, \(column) format_percent(c(mean_error(pingpong, column), patterns[[column]])))
  )
}

format_judgement <- function(validation, most_lines) {
  errors <- c(validation_title(validation), format_table(mean_error_columns(validation)))
  c(errors, format_verdict(validation, most_lines - length(errors)))
}

validation_title <- function(validation) {
  if (validation$is_summary) {
    "SimGrid against the table's own rows: they are too few to hold any out of the fit"
  } else {
    "SimGrid against samples and communication patterns that the fit did not use"
  }
}

#' @export
format.smpizoo_validation <- function(x, ...) {
  c(
    validation_title(x),
    format_table(range_columns(x$errors, x$is_summary), c("operation", "sizes", "verdict")),
    format_paragraph(paste(
      "scatter: the measurement's own uncertainty. beyond SMPI: the error that no platform file",
      "avoids, since SMPI cannot overlap a send with its receive. SMPI default: the error of the",
      "same links without the configuration."
    )),
    format_inside(x$inside),
    if (!is.null(x$places$library_error) || is.null(x$inside)) format_places(x$places),
    format_noise_errors(x$noise),
    format_parameters(parameter_columns(x)),
    if (NROW(x$patterns)) format_patterns(x$patterns),
    "",
    format_verdict(x, Inf)
  )
}

#' @export
print.smpizoo_validation <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
