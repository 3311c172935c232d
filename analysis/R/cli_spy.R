spy_command <- function() {
  list(
    usage = "--report DIR [options]",
    description = paste(
      "Analyses a log of the spy, and writes report.html; from a trace, also trace.csv,",
      "trace.paje and\ntrace.otf2.",
      "With a campaign, it checks the sizes and predicts the run time there."
    ),
    options = list(
      option("--report", "DIR", "the log"),
      option("--campaign", "DIR", "a fitted campaign"),
      option("--latency", "L", "also predict with this latency: a factor (0.5x) or a time (2us)"),
      option("--bandwidth", "B", "the same for the rate of a node's link: 2x, 10Gbit/s, 1.25GB/s"),
      option("--ranks-per-node", "N", "place the ranks so (default: as they were traced)"),
      option("--hostfile", "FILE", "or name the platform's host for each rank"),
      verbose_flag()
    ),
    inputs = c(0, 0),
    run = function(inputs, options) run_spy_report(options[["report"]], options)
  )
}

PREDICTION_OPTIONS <- c("latency", "bandwidth", "ranks-per-node", "hostfile")

run_spy_prediction <- function(log, options) {
  job <- open_job(options[["campaign"]], c(options[asked_options(options)], trace = log$path))
  message("Replaying ", format_count(sum(log$ranks$events)), " events in SimGrid")
  predicted <- predict_spy_log(job)
  if (!is.null(predicted$failure)) {
    refuse("no prediction from %s: %s", log$path, say_findings(predicted$failure))
  }
  own <- predicted$prediction
  # The summary has its own check of the sizes.
  claims <- own$extrapolations[finding_codes(own$extrapolations) != "larger_sizes"]
  list(
    times = predicted$times, hosts = own$placement, translations = say_translations(own$tally),
    caveats = say_findings(c(job$findings, own$findings, claims))
  )
}

asked_options <- function(options) intersect(PREDICTION_OPTIONS, names(options))

# Returns the names of the files. An archive of a part of a run would pass for the whole.
write_spy_traces <- function(log) {
  refresh_spy_tables(log$path, with_trace = TRUE)
  has_paje <- all(log$ranks$world == 0 & file.exists(spy_trace_files(log)))
  if (has_paje) write_spy_paje(log, file.path(log$path, "trace.paje"))
  lack <- c(
    trace_gap(log), if (is_folded(log)) "it would pass for a run with a core for each rank",
    if (is.null(spy_program("otf2"))) NO_OTF2
  )[1]
  if (is.null(lack)) write_spy_otf2(log) else message("No trace.otf2, since ", lack)
  c("trace.csv", if (has_paje) "trace.paje", if (is.null(lack)) "trace.otf2")
}

write_spy_report <- function(summary, prediction) {
  log <- summary$log
  traces <- if (has_spy_trace(log)) write_spy_traces(log)
  unlink(file.path(log$path, "prediction.csv"))
  if (!is.null(prediction)) write_table(prediction$times, file.path(log$path, "prediction.csv"))
  variables <- list2env(list(summary = summary, prediction = prediction), parent = topenv())
  page <- file.path(log$path, "report.html")
  render_page(page_file("spy.Rmd"), page, envir = variables)
  written <- c("report.html", traces, if (!is.null(prediction)) "prediction.csv")
  message("Wrote ", paste(written, collapse = ", "), " to ", log$path)
}

run_spy_report <- function(path, options = list()) {
  campaign <- options[["campaign"]]
  asked <- asked_options(options)
  if (is.null(campaign) && length(asked)) refuse_usage("--%s needs --campaign", asked[1])
  refuse_together(options, "hostfile", "ranks-per-node")
  if (length(swept_requests(list(), options)) > 1) {
    refuse_usage("a list makes a sweep, which `smpi-zoo simulate --trace` runs")
  }
  model <- if (!is.null(campaign)) load_model(campaign)
  log <- read_spy_log(path)
  summary <- summarise_spy_log(log, model)
  writeLines(if (is_verbose(options)) format_spy_summary(summary) else format_spy_answer(summary))
  for (warning in say_findings(summary$findings)) caution("%s", warning)
  # The rest of the report is worth having, so a prediction's failure comes last.
  outcome <- if (!is.null(campaign)) {
    tryCatch(run_spy_prediction(log, options), smpizoo_error = identity)
  }
  has_failed <- inherits(outcome, "error")
  prediction <- if (!has_failed) outcome
  if (!is.null(prediction)) writeLines(format_spy_prediction(prediction, is_verbose(options)))
  for (caveat in prediction$caveats) caution("%s", caveat)
  write_spy_report(summary, prediction)
  if (has_failed && (length(asked) || has_spy_trace(log))) stop(outcome)
  if (has_failed) caution("%s", conditionMessage(outcome))
  0L
}
