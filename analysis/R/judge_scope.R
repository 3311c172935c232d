# What a validation proves, by subject and range of sizes.

# A user can plan with predictions that are this close.
PROVEN_ERROR <- 0.25

STATUSES <- c("proven", UNPROVEN, "off")

flow_subjects <- function(table) {
  data.table::fcase(
    table$test == "elephant", "queues",
    table$traffic == "mice", "latency",
    table$test == "quiet", "routes",
    default = "sharing"
  )
}

# `error` is signed here: above 0, SimGrid is too slow. Sizes are NA where they do not apply.
scope_rows <- function(table, trial) {
  is_range <- trial %in% c("zoo", "inside")
  subject <- switch(trial,
    zoo = ifelse(table$operation == "pingpong", "pingpong", "overheads"),
    flows = flow_subjects(table),
    patterns = unname(PATTERN_KINDS[table$pattern]),
    trial
  )
  size_bytes <- if (trial == "patterns") table$size_bytes else NA
  is_close <- log_miss(table$error) <= log1p(PROVEN_ERROR) & table$scatter <= WIDE_SCATTER
  data.frame(
    subject,
    from_bytes = if (is_range) table$from_bytes else size_bytes,
    to_bytes = if (is_range) table$to_bytes else size_bytes,
    error = if (is_range) (1 + table$error)^ifelse(table$bias < 0, -1, 1) - 1 else table$error,
    status = data.table::fcase(
      table$verdict == "bad", "off",
      is_close, "proven",
      table$verdict == "usable", "off",
      default = UNPROVEN
    ),
    is_judged = table$verdict != UNJUDGED
  )
}

# Neighbouring sizes of one status make a run. A size is as bad as its worst row.
scope_runs <- function(rows) {
  rows <- rows[order(rows$from_bytes, -match(rows$status, STATUSES), -log_miss(rows$error)), ]
  rows <- rows[!duplicated(rows$from_bytes), ]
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
