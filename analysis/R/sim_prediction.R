# A program's run time on a platform. The `subject` has a `command` that smpicc built, or a spy's
# `log` with a trace. A program that runs several times has a `spool` for its input.

# The 95% margins, on the log scale, of the time that messages take in all.
traffic_margins <- function(model, traffic, ranks) {
  size_bytes <- clamp(traffic$largest_bytes, model$range_bytes[1], model$range_bytes[2])
  curve <- model$curves$pingpong
  piece <- piece_at(curve, size_bytes)
  margin_s <- time_margin(known_pieces(model, "pingpong")[piece, ], size_bytes, 0.95)
  fit <- ifelse(
    is.na(margin_s), SUMMARY_TOLERANCE, margin_s / curve_times(model$curves, size_bytes)$pingpong
  )
  noise <- model$noise$pingpong$pieces
  spread <- if (is.null(noise)) 0 else noise$spread[piece_at(noise, size_bytes)]
  share <- traffic$time_s / max(sum(traffic$time_s), SHORTEST_TIME_S)
  c(
    fit = log1p(sum(share * fit)),
    # Single messages scatter independently, so their noise averages out.
    noise = log1p(
      1.96 * sqrt(sum((share * spread)^2 / pmax(traffic$count / ranks, 1), na.rm = TRUE))
    )
  )
}

# Only the time in MPI is in doubt: the computing was timed, not modelled.
predicted_range <- function(span_s, mpi_s, margins) {
  span_s + mpi_s * expm1(c(-1, 1) * sqrt(sum(margins^2)))
}

# A cost that was derived, not measured, is seldom off by more than this factor.
ASSUMED_FACTOR <- 3

assumed_margin <- function(account, mpi_s) {
  assumed_s <- sum(account$assumed$time_s) / nrow(account$ranks)
  if (assumed_s > 0) c(assumed = log1p((ASSUMED_FACTOR - 1) * min(assumed_s / mpi_s, 1)))
}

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
        platform, placement, subject$command, work, flags, Inf, TRUE, subject$spool, recording
      )
    } else {
      platform$mechanisms$trace <- list(trace = 1)
      command <- stage_trace(subject$log, work)
      flags <- c(flags, NO_COMPUTATION)
      run_simgrid(platform, placement, command, work, flags, environment = recording)
    }
    is_out_of_room <- run$status != 0 && !has_room(work)
    c(run, list(is_out_of_room = is_out_of_room, account = if (!is_out_of_room) read_account(work)))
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
    is.null(run_failure(run, run$account))
  })
  c(run, list(recorded = recorded))
}

# Costs one simulation of a scenario(). Returns its `failure`; or the time from MPI_Init to
# MPI_Finalize as `span_s`, with its `range_s` and its `parts`. `margins` are further doubts of the
# time in MPI.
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
  timed <- rbind(
    calls[c("call", "kind", "time_s")], if (!is.null(tally)) kept_calls(tally, subject$log)
  )
  parts <- time_parts(spans_s, call_group(timed), timed$time_s)
  mpi_s <- sum(parts$time_s[-1])
  margins <- c(traffic_margins(model, account$traffic, length(placement)), margins)
  margins <- c(margins, scale_margin(model, placement), assumed_margin(account, mpi_s))
  list(
    span_s = max(spans_s), range_s = predicted_range(max(spans_s), mpi_s, margins),
    margins = margins, mpi_share = mpi_s / max(mean(spans_s), SHORTEST_TIME_S), parts = parts,
    calls = time_parts(spans_s, timed$call, timed$time_s), placement = placement,
    unmeasured = unmeasured_collectives(model, calls$call[!calls$is_uncalibrated]),
    uncalibrated = uncalibrated_calls(calls), tally = tally, log = run$log,
    recorded = run$recorded,
    extrapolations = c(scenario$extrapolations, size_extrapolation(model, account$traffic)),
    findings = c(
      if (!is.null(tally)) trace_findings(subject$log, model, placement, tally),
      if (is.null(tally) && !is.null(run$recorded)) timing_finding(run$recorded),
      if (nrow(account$assumed)) {
        finding("assumed_costs", "note", mechanisms = account$assumed$mechanism)
      },
      if (length(platform$mechanisms$stalls)) included_stalls(model),
      memory_findings(account)
    )
  )
}

# A `job` has the `model`, the `subject`, SimGrid's `flags`, and the campaign's `standing`. The
# prediction gains its `row` of the table.
predict_request <- function(job, request) {
  planned <- scenario(job$model, request)
  prediction <- predict_run(job$subject, job$model, planned, job$flags, job$standing$margins)
  failure <- if (!is.null(prediction$tally)) {
    trace_failure(job$subject$log, job$model, request, planned$placement, prediction$tally)
  }
  if (!is.null(failure)) prediction <- list(failure = failure)
  named <- c(switchable_mechanisms(), "noise")
  prediction$mechanisms <- intersect(names(planned$platform$mechanisms), named)
  prediction$placement <- planned$placement
  prediction$figures <- planned$figures
  replace(prediction, "row", list(prediction_row(prediction)))
}

prediction_row <- function(prediction) {
  known <- function(value) if (length(value)) signif(value, 7) else NA
  placement <- prediction$placement
  data.frame(
    nodes = length(unique(placement)), ranks_per_node = max(table(placement)),
    ranks = length(placement), latency_s = known(prediction$figures[["latency"]]),
    bytes_per_s = known(prediction$figures[["bandwidth"]]), predicted_s = known(prediction$span_s),
    low_s = known(prediction$range_s[1]), high_s = known(prediction$range_s[2]),
    computing_s = known(prediction$parts$time_s[1]), mpi_share = known(prediction$mpi_share)
  )
}
