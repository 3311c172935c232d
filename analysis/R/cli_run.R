# The two steps of `run` that need R. They are not for users.

# Called while the benchmark waits between two rounds.
round_command <- function() {
  list(
    usage = "DIR ROUND", description = "Plans the next round of a campaign that is being measured.",
    options = list(), inputs = c(2, 2), run = run_round
  )
}

run_round <- function(inputs, options) {
  answer <- function(kind) file.path(inputs[1], sprintf(".round-%s.%s", inputs[2], kind))
  model <- suppressWarnings(fit_zoo_so_far(inputs[1]))
  if (is.null(model)) {
    write_plan(plan_rows(character(), numeric(), numeric(), 0, character()), answer("plan"))
    return(0L)
  }
  plan <- plan_follow_ups(model)
  if (isTRUE(model$precision$is_reached)) write_text("", answer("precise"))
  write_plan(plan, answer("plan"))
  message(sprintf(
    "planning: half of the pieces are known to %s, %s; %d ranges of sizes to follow up",
    format_percent(model$precision$typical), format_vaguest(known_pieces(model)), nrow(plan)
  ))
  0L
}

# Called once the benchmark has ended.
finish_command <- function() {
  list(
    usage = "DIR [options]", description = "Fits, validates and reports a fresh campaign.",
    options = list(noisy_flag(), verbose_flag()), inputs = c(1, 1), run = run_finish
  )
}

# The fit has this part of the screen at most, and the verdict has what the rest leaves.
FIT_LINES <- 18

run_finish <- function(path, options) {
  fitted <- say_fit(write_fit(path, path, fit_request(options)), path, options, FIT_LINES)
  page_line <- sprintf("Report: %s", file.path(path, "report.html"))
  offer <- if (!is.null(fitted)) offer_simulation(path, fitted$line)
  # A failed replay or a bad verdict needs its page most of all; and a platform serves without one.
  outcome <- if (!is.null(fitted) && nzchar(Sys.which("smpirun"))) {
    writeLines("")
    most_lines <- SCREEN_LINES - fitted$lines_said - length(c("", "", page_line, offer))
    tryCatch(run_validate(path, options, most_lines), smpizoo_error = identity)
  }
  page <- or_caution(
    write_report(path, file.path(path, "report.html")),
    "no page was written, and `smpi-zoo report` tries again"
  )
  if (inherits(outcome, "error")) stop(outcome)
  writeLines(c("", if (!is.null(page)) page_line, if (identical(outcome, 0L)) offer))
  outcome %||% 0L
}
