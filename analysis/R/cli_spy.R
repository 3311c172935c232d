spy_command <- function() {
  list(
    usage = "--report DIR [options]",
    description = paste(
      "Analyses a log of the spy, and writes report.html; from a trace, also trace.csv and",
      "trace.paje.\nWith a campaign, it checks the sizes and predicts the run time there."
    ),
    options = list(
      option("--report", "DIR", "the log"),
      option("--campaign", "DIR", "a fitted campaign"),
      option("--latency", "L", "also predict with this latency: a factor (0.5x) or a time (2us)"),
      option("--bandwidth", "B", "the same for the bandwidth: 2x, 10Gbit/s, 1.25GB/s"),
      option("--ranks-per-node", "N", "place the ranks so (default: as they were traced)"),
      option("--hostfile", "FILE", "or name the platform's host for each rank"),
      verbose_flag()
    ),
    inputs = c(0, 0),
    run = function(inputs, options) run_spy_report(options[["report"]], options)
  )
}

# NULL if the options ask for no prediction; `is_required` if they ask for more than a size check.
spy_prediction_request <- function(options) {
  given <- intersect(c("latency", "bandwidth", "ranks-per-node", "hostfile"), names(options))
  if (is.null(options[["campaign"]])) {
    if (length(given)) refuse_usage("--%s needs --campaign", given[1])
    return(NULL)
  }
  if (all(c("ranks-per-node", "hostfile") %in% given)) {
    refuse_usage("give --ranks-per-node or --hostfile, not both")
  }
  quantities <- intersect(c("latency", "bandwidth"), given)
  list(
    changes = Map(parse_network_change, options[quantities], quantities),
    ranks_per_node = whole_option(options[["ranks-per-node"]], "--ranks-per-node", 1, 1e6),
    hostfile = options[["hostfile"]], is_required = length(given) > 0,
    model = load_model(options[["campaign"]])
  )
}

run_spy_prediction <- function(log, request) {
  require_playable(log)
  message("Playing ", format_count(sum(log$ranks$events)), " events in SimGrid")
  predicted <- predict_spy_log(log, request$model, request)
  if (!is.null(predicted$failure)) {
    refuse("SimGrid could not play the trace: %s", say_findings(predicted$failure))
  }
  own <- predicted$campaign
  is_across <- vapply(own$extrapolations, \(claim) claim$code != "larger_sizes", TRUE)
  list(
    times = predicted$times, hosts = own$placement, translations = say_translations(own$played),
    caveats = c(
      say_findings(c(request$model$findings, own$findings)),
      say_extrapolations(own$extrapolations[is_across])
    )
  )
}

write_spy_report <- function(summary, prediction) {
  log <- summary$log
  if (has_spy_trace(log)) refresh_spy_tables(log$path, with_trace = TRUE)
  has_paje <- has_spy_trace(log) && all(log$ranks$world == 0)
  if (has_paje) write_spy_paje(read_spy_trace(log), file.path(log$path, "trace.paje"))
  unlink(file.path(log$path, "prediction.csv"))
  if (!is.null(prediction)) write_table(prediction$times, file.path(log$path, "prediction.csv"))
  variables <- list2env(list(summary = summary, prediction = prediction), parent = topenv())
  render_page(page_file("spy.Rmd"), file.path(log$path, "report.html"), envir = variables)
  written <- c(
    "report.html", if (has_spy_trace(log)) "trace.csv", if (has_paje) "trace.paje",
    if (!is.null(prediction)) "prediction.csv"
  )
  message("Wrote ", paste(written, collapse = ", "), " to ", log$path)
}

run_spy_report <- function(path, options = list()) {
  request <- spy_prediction_request(options)
  log <- read_spy_log(path)
  summary <- summarise_spy_log(log, request$model)
  writeLines(if (is_verbose(options)) format_spy_summary(summary) else format_spy_answer(summary))
  for (warning in say_findings(summary$findings)) caution("%s", warning)
  # The rest of the report is worth having, so a prediction's failure comes last.
  outcome <- if (!is.null(request)) {
    tryCatch(run_spy_prediction(log, request), smpizoo_error = identity)
  }
  has_failed <- inherits(outcome, "error")
  prediction <- if (!has_failed) outcome
  if (!is.null(prediction)) writeLines(format_spy_prediction(prediction, is_verbose(options)))
  for (caveat in prediction$caveats) caution("%s", caveat)
  write_spy_report(summary, prediction)
  if (has_failed && (request$is_required || has_spy_trace(log))) stop(outcome)
  if (has_failed) caution("%s", conditionMessage(outcome))
  0L
}
