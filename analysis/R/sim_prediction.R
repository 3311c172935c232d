# A program's run time on a platform. The `subject` has a `command` that smpicc built, or a spy's
# `log` with a trace.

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

size_extrapolation <- function(model, traffic) {
  beyond <- traffic[traffic$largest_bytes > 1.05 * model$range_bytes[2], ]
  if (nrow(beyond)) {
    list(list(
      code = "larger_sizes", largest_bytes = max(beyond$largest_bytes),
      measured_bytes = model$range_bytes[2]
    ))
  }
}

uncalibrated_calls <- function(calls) {
  each_s <- vapply(split(calls$time_s * calls$is_uncalibrated, calls$call), sum, 1)
  names(sort(each_s[each_s > 0], decreasing = TRUE))
}

# Those that the runtime plays by the library's usual rules, with no measurement of their own.
unmeasured_collectives <- function(model, calls) {
  operation <- sub("(v|w|_block)$", "", sub("^mpi_(ex)?", "", tolower(calls)))
  unique(calls[operation %in% setdiff(c(COLLECTIVES, "scan"), model$collectives$table$operation)])
}

run_subject <- function(subject, platform, placement, flags) {
  with_work_folder(function(work) {
    run <- if (is.null(subject$log)) {
      run_simgrid(platform, placement, subject$command, work, flags, is_users = TRUE)
    } else {
      platform$mechanisms$trace <- list(trace = 1)
      command <- stage_trace(subject$log, work)
      run_simgrid(platform, placement, command, work, c(flags, NO_COMPUTATION))
    }
    c(run, list(account = read_account(work)))
  })
}

# Costs one simulation. Returns its `failure`; or the time from MPI_Init to MPI_Finalize as
# `span_s`, with its `range_s` and its `parts`. `margins` are further doubts of the time in MPI.
predict_run <- function(subject, model, platform, placement, flags = character(), margins = NULL) {
  run <- run_subject(subject, platform, placement, flags)
  account <- run$account
  failure <- run_failure(run, account)
  if (!is.null(failure)) {
    return(list(failure = failure))
  }
  calls <- account$calls[account$calls$call != "MPI_Finalize", ]
  spans_s <- account$ranks$span_s
  parts <- time_parts(spans_s, call_kind(calls$call), calls$time_s)
  mpi_s <- sum(parts$time_s[-1])
  margins <- c(traffic_margins(model, account$traffic, length(placement)), margins)
  margins <- c(margins, scale_margin(model, placement))
  played <- if (!is.null(subject$log)) read_played(run$output)
  list(
    span_s = max(spans_s), range_s = predicted_range(max(spans_s), mpi_s, margins),
    margins = margins, mpi_share = mpi_s / max(mean(spans_s), SHORTEST_TIME_S), parts = parts,
    calls = time_parts(spans_s, calls$call, calls$time_s), placement = placement,
    unmeasured = unmeasured_collectives(model, calls$call[!calls$is_uncalibrated]),
    uncalibrated = uncalibrated_calls(calls), played = played, log = run$log,
    extrapolations = c(
      extrapolations(model, placement), size_extrapolation(model, account$traffic)
    ),
    findings = c(
      if (!is.null(played)) trace_findings(subject$log, model, placement, played),
      memory_findings(account)
    )
  )
}
