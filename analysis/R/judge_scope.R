# What a validation proves, by subject and range of sizes.

STATUSES <- c("proven", UNPROVEN, "off")

# `error` is signed here: above 0, SimGrid is too slow. Sizes are NA where they do not apply.
scope_rows <- function(table, trial) {
  subject <- trials()[[trial]]$subject
  size_bytes <- if (trial == "patterns") table$size_bytes else NA
  is_signed <- is.null(table$bias)
  is_close <- log_miss(table$error) <= log1p(PROVEN_ERROR) & table$scatter <= WIDE_SCATTER
  data.frame(
    subject = if (is.null(subject)) trial else subject(table),
    from_bytes = table$from_bytes %||% size_bytes, to_bytes = table$to_bytes %||% size_bytes,
    error = if (is_signed) table$error else (1 + table$error)^ifelse(table$bias < 0, -1, 1) - 1,
    status = data.table::fcase(
      table$verdict == "bad", "off",
      is_close, "proven",
      table$verdict == "usable", "off",
      default = UNPROVEN
    ),
    is_judged = table$verdict != UNJUDGED
  )
}

# Neighbouring sizes of one status make a run. A decade is as bad as its worst row.
scope_runs <- function(rows) {
  decade <- decade_of(rows$from_bytes)
  worst_first <- order(decade, -match(rows$status, STATUSES), -log_miss(rows$error))
  rows$from_bytes <- stats::ave(rows$from_bytes, paste(decade), FUN = min)
  rows$to_bytes <- stats::ave(rows$to_bytes, paste(decade), FUN = max)
  rows <- rows[worst_first[!duplicated(decade[worst_first])], ]
  bind_rows(lapply(split(rows, data.table::rleid(rows$status)), function(run) {
    data.frame(
      run[1, c("subject", "status", "from_bytes")],
      to_bytes = max(run$to_bytes), error = run$error[which.max(log_miss(run$error))]
    )
  }))
}

verdict_scope <- function(tables, model) {
  rows <- bind_rows(Map(scope_rows, tables, names(tables)))
  rows <- rows[rows$is_judged, ]
  runs <- bind_rows(lapply(split(rows, factor(rows$subject, unique(rows$subject))), scope_runs))
  runs$to_bytes <- pmin(runs$to_bytes, pmax(model$range_bytes[2], runs$from_bytes))
  is_curve <- runs$subject %in% c("pingpong", "overheads")
  runs$from_bytes[is_curve] <- pmax(runs$from_bytes[is_curve], model$range_bytes[1])
  runs
}
