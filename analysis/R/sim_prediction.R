# A program's run time on a platform. The `subject` has a `command` that smpicc built, or a spy's
# `log` with a trace. A program that runs several times has a `spool` for its input.

size_extrapolation <- function(model, traffic) {
  beyond <- traffic[traffic$largest_bytes > 1.05 * model$range_bytes[2], ]
  if (nrow(beyond)) {
    finding(
      "larger_sizes", "note",
      largest_bytes = max(beyond$largest_bytes), measured_bytes = model$range_bytes[2]
    )
  }
}

uncalibrated_calls <- function(calls) {
  each_s <- vapply(split(calls$time_s * calls$is_uncalibrated, calls$call), sum, 1)
  names(sort(each_s[each_s > 0], decreasing = TRUE))
}

# Those that the runtime simulates by the library's usual rules, with no measurement of their own.
unmeasured_collectives <- function(model, calls) {
  operation <- sub("(v|w|_block)?(_init)?(_c)?$", "", sub("^mpi_i?(ex)?", "", tolower(calls)))
  unique(calls[operation %in% setdiff(c(COLLECTIVES, "scan"), model$collectives$table$operation)])
}

# With a folder for its `records`, the run is recorded there.
execute_subject <- function(subject, platform, placement, flags, records = NULL) {
  with_work_folder(function(work) {
    recording <- if (!is.null(records)) {
      recorder <- if (is.null(subject$log)) simulated_part("recorder")
      c(SMPI_ZOO_TRANSCRIPT = records, SMPI_ZOO_RECORDER = recorder)
    }
    run <- if (is.null(subject$log)) {
      run_simgrid(
        platform, placement, subject$command, work, flags, Inf, TRUE, subject$spool, recording,
        is_quiet = isTRUE(subject$is_quiet)
      )
    } else {
      platform$mechanisms$trace <- list(trace = 1)
      # A trace holds the variation between its cores, unless its ranks took turns on the same ones.
      if (!is_folded(subject$log)) platform$mechanisms$variation <- NULL
      command <- c(stage_trace(subject$log, work), format_number(1 / (subject$speed %||% 1)))
      flags <- c(flags, NO_COMPUTATION)
      run_simgrid(platform, placement, command, work, flags, environment = recording)
    }
    is_out_of_room <- run$status != 0 && !has_room(work)
    run$is_out_of_room <- is_out_of_room
    run$account <- if (!is_out_of_room) read_account(work)
    if (!is.null(platform$timeline_bytes) && is.null(run_failure(run, run$account))) {
      run$explained <- read_explanation(work, run$account, platform$timeline_bytes)
    }
    run
  })
}

# If the subject names a folder to `record` into, a run that ends well has that log as `recorded`.
run_subject <- function(subject, platform, placement, flags) {
  if (is.null(subject$record)) {
    return(execute_subject(subject, platform, placement, flags))
  }
  run <- NULL
  command <- subject$command %||% subject$log$metadata$Command
  recorded <- transcribe(subject$record, "simulation", command, function(records) {
    run <<- execute_subject(subject, platform, placement, flags, records)
    words <- subject$command %||% spied_command(subject$log)
    cat(sprintf("%s\x1f", words), sep = "", file = file.path(records, "arguments.remark"))
    is.null(run_failure(run, run$account))
  })
  c(run, list(recorded = recorded))
}

# Costs one simulation of a scenario(). Returns its `failure`; or the time from MPI_Init to
# MPI_Finalize as `span_s`, with its `parts`. `margins` are further doubts of the time in MPI.
predict_run <- function(subject, model, scenario, flags = character(), margins = NULL) {
  platform <- scenario$platform
  placement <- scenario$placement
  run <- run_subject(subject, platform, placement, flags)
  account <- run$account
  failure <- run_failure(run, account)
  if (!is.null(failure)) {
    return(list(failure = failure))
  }
  calls <- account$calls[account$calls$call != "MPI_Finalize", ]
  spans_s <- account$ranks$span_s
  tally <- if (!is.null(subject$log)) read_tally(run$output)
  kept <- if (!is.null(tally)) kept_calls(tally, subject$log)
  timed <- rbind(calls[c("rank", "call", "kind", "time_s")], kept)
  parts <- time_parts(spans_s, call_group(timed), timed$time_s)
  mpi_s <- sum(parts$time_s[-1])
  margins <- c(traffic_margins(model, account$traffic, length(placement)), margins)
  margins <- c(margins, assumed_margin(account, mpi_s))
  in_calls_s <- vapply(split(calls$time_s, factor(calls$rank, account$ranks$rank)), sum, 1)
  # SMPI's own messages tell nothing of their causes.
  has_causes <- !is.null(runtime_view(platform, flags)$mechanisms$curves)
  c(if (has_causes) run_causes(account, timed, kept), run$explained, list(
    span_s = max(spans_s), counts = vapply(split(calls$count, calls$call), sum, 1),
    busiest_share = max(spans_s - in_calls_s, 0) / max(spans_s, SHORTEST_TIME_S),
    margins = margins, mpi_share = mpi_s / max(mean(spans_s), SHORTEST_TIME_S), parts = parts,
    calls = time_parts(spans_s, timed$call, timed$time_s), placement = placement,
    unmeasured = unmeasured_collectives(model, calls$call[!calls$is_uncalibrated]),
    peak_bytes = account$memory$peak_bytes,
    uncalibrated = uncalibrated_calls(calls), tally = tally, log = run$log,
    recorded = run$recorded, printed = asked_output(run$log, flags),
    extrapolations = c(scenario$extrapolations, size_extrapolation(model, account$traffic)),
    findings = c(
      if (!is.null(tally)) trace_findings(subject$log, model, placement, tally),
      if (is.null(tally) && !is.null(run$recorded)) timing_finding(run$recorded),
      if (nrow(account$assumed)) {
        finding("assumed_costs", "note", mechanisms = account$assumed$mechanism)
      },
      if (length(platform$mechanisms$stalls)) included_stalls(model),
      if (!is.null(run$explained)) explanation_findings(account),
      if (length(run$explained) && length(platform$mechanisms$bursts)) {
        finding("bucket_unexplained", "note")
      },
      memory_findings(account), beside_findings(account)
    )
  ))
}

# A `job` has the `model`, the `subject`, SimGrid's `flags`, and the campaign's `standing`. The
# prediction gains its `range_s`, and its `row` of the table.
predict_request <- function(job, request, planned = scenario(job$model, request)) {
  prediction <- predict_run(job$subject, job$model, planned, job$flags, job$standing$margins)
  failure <- if (!is.null(prediction$tally)) {
    trace_failure(job$subject$log, job$model, request, planned$placement, prediction$tally)
  }
  if (!is.null(failure)) prediction <- list(failure = failure)
  named <- c(switchable_mechanisms(), "noise")
  prediction$mechanisms <- intersect(names(planned$platform$mechanisms), named)
  prediction$placement <- planned$placement
  prediction$figures <- planned$figures
  prediction$threads <- planned$platform$mechanisms$threads$threads.per_rank
  if (is.null(prediction$failure)) prediction <- with_range(prediction, job)
  replace(prediction, "row", list(prediction_row(prediction)))
}

prediction_row <- function(prediction) {
  known <- function(value) if (length(value)) signif(value, 7) else NA
  placement <- prediction$placement
  row <- data.frame(
    nodes = length(unique(placement)), ranks_per_node = max(table(placement)),
    ranks = length(placement), latency_s = known(prediction$figures[["latency"]]),
    bytes_per_s = known(prediction$figures[["bandwidth"]]), predicted_s = known(prediction$span_s),
    low_s = known(prediction$range_s[1]), high_s = known(prediction$range_s[2]),
    computing_s = known(prediction$parts$time_s[1]), mpi_share = known(prediction$mpi_share)
  )
  explained <- explained_columns(prediction)
  replace(row, names(explained), explained)
}
