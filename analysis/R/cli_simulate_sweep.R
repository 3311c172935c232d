# A sweep at the command line: its progress, its table, and going on after a stop.

tell <- function(lines) writeLines(lines, stderr())

# Only a terminal is told. The line is written over, unless a program's output may follow it.
progress_teller <- function(job) {
  function(progress) {
    if (isatty(stderr())) {
      line <- if (progress$done < progress$total) format_progress(progress)
      ending <- if (length(line) && is.null(job$subject$log)) "\n" else "\r"
      cat("\033[K", line, ending, sep = "", file = stderr())
    }
  }
}

# Evaluates `use(store)` with the folder that belongs to this command, beside its table; with NULL
# while the same command runs elsewhere. The folder stays if the sweep stops with something in it.
with_store <- function(job, table, options, use) {
  folder <- if (is_stream(table)) tempdir() else dirname(table)
  if (is_stream(table) && length(job$nodes)) folder <- "."
  asked <- options[sort(setdiff(names(options), c("jobs", "verbose")))]
  key <- value_digest(list(asked, getwd(), normalizePath(job$path), Sys.info()[["user"]]))
  store <- file.path(normalizePath(folder), paste0(".sweep-", substr(key, 1, 12)))
  # It holds a copy of the standard input.
  dir.create(store, showWarnings = FALSE, mode = "0700")
  holder <- tryCatch(hold_folder(store), smpizoo_error = identity)
  if (inherits(holder, "error")) {
    return(use(NULL))
  }
  is_finished <- FALSE
  on.exit({
    release_folder(holder)
    if (is_finished || !length(stored_tasks(store))) unlink(store, TRUE, expand = FALSE)
  })
  outcome <- use(store)
  is_finished <- TRUE
  outcome
}

# The `results` of the sweep that was stopped, if any, and the `table` to go on with.
resume_sweep <- function(job, table) {
  opened <- open_store(job, table)
  if (length(opened$changed)) {
    tell(paste("Starting the sweep anew, since this has changed:", list_some(opened$changed)))
  }
  note <- store_file(job$store, "table")
  if (length(opened$results)) {
    tell(sprintf(
      "Resuming after %d of %d points. To start anew, delete %s",
      sum(startsWith(names(opened$results), "point")), length(job$requests), job$store
    ))
    earlier <- unchanged_files(if (file.exists(note)) readRDS(note))
    table <- c(names(earlier), table)[1]
  }
  list(results = opened$results, table = table)
}

MOST_SWEEP_WARNINGS <- 5

tell_sweep <- function(job, predictions, rows, in_full) {
  for (point in which(lengths(lapply(predictions, `[[`, "printed")) > 0)) {
    tell(c(sprintf("SimGrid printed for row %d:", point), predictions[[point]]$printed))
  }
  warnings <- say_findings(gathered(predictions, c("failure", "findings")))
  if (!in_full) warnings <- shortened(warnings, MOST_SWEEP_WARNINGS)
  for (text in warnings) caution("%s", text)
  is_done <- !is.na(rows$predicted_s)
  largest <- predictions[[which.max(rows$ranks * is_done)]]
  largest$uncalibrated <- gathered(predictions, "uncalibrated")
  opening <- c(
    if (in_full && any(is_done)) format_details(largest, largest$mechanisms),
    format_doubts(largest), format_grounds(largest),
    if (!is.null(largest$stepping)) {
      sprintf("Each point is extrapolated to %s steps from short runs.", format_count(job$steps))
    }
  )
  closing <- format_scaling(rows, job_growth(job, rows), is.null(job$scaling))
  others <- length(c(job$findings, warnings, opening, closing))
  room <- if (in_full) Inf else max(SCREEN_LINES - others - 4, 8)
  tell(c(opening, within_lines(format_sweep(rows), room), closing))
}

# The table is written after each run, so that a sweep that is stopped keeps them. A run that fails
# leaves its row empty, and the others go on.
run_sweep <- function(job, table, options) {
  resumed <- if (!is.null(job$store)) resume_sweep(job, table)
  table <- resumed$table %||% table
  rows <- NULL
  # A pipe's reader takes the end of the first table for the end.
  if (is_stream(table)) on.exit(if (length(rows)) write_table(rows, link_target(table)))
  write_rows <- function(done) {
    rows <<- job_rows(job, done)
    if (!is_stream(table)) write_table(rows, link_target(table))
    if (!is.null(job$store)) save_in_store(file_stamps(table), job$store, "table")
    closed <- Filter(\(found) found$code == "run_output_closed", gathered(done, "failure"))
    if (length(closed)) refuse("%s", say_findings(closed))
  }
  predictions <- predict_job(job, write_rows, progress_teller(job), as.list(resumed$results))
  write_rows(predictions)
  tell_sweep(job, predictions, rows, is_verbose(options))
  is_done <- !is.na(rows$predicted_s)
  plot <- if (any(is_done)) claim_plot(table, job$path, options)
  if (!is.null(plot)) suppressMessages(save_plot(plot_sweep(rows), plot))
  tell(paste("Wrote", paste(c(table, plot), collapse = " and ")))
  tell(sprintf("Wrote %s", write_explanation(job, predictions, rows, job_growth(job, rows))))
  as.integer(!all(is_done))
}

simulate_sweep <- function(job, options) {
  with_table(job, options, function(table) {
    with_store(job, table, options, \(store) run_sweep(c(job, store = store), table, options))
  })
}
