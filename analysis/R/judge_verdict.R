# From the graded tables to findings and the verdict, and to its scope: what a validation proves, by
# subject and range of sizes.

# Beyond this mean scatter of the ping-pong, the samples cannot show that a platform is good.
LARGEST_GOOD_SCATTER <- 0.10

gravity_of <- function(verdicts) names(GRAVITIES)[match(verdicts, GRAVITIES)]

# An unproven row counts if it could be bad; else its error is too small to matter.
row_objections <- function(table, trial) {
  usable <- vapply(VERDICT_LIMITS[table$limits], `[[`, 1, "usable")
  could_be_bad <- log_miss(table$error) > log1p(usable) | table$scatter > WIDE_SCATTER
  counts <- table$verdict %in% c("usable", "bad") | (table$verdict == UNPROVEN & could_be_bad)
  missed <- table[counts, ]
  missed <- missed[order(-match(missed$verdict, ROW_VERDICTS), -log_miss(missed$error)), ]
  findings <- finding_per_row(
    trial$code, ifelse(missed$verdict == "bad", "fault", "doubt"),
    missed[intersect(c(trial$keys, "error", "cause", "verdict", "is_bounded"), names(missed))]
  )
  lapply(findings, Filter, f = Negate(is.na))
}

# Each trial's worst row comes before any trial's second, so that the first reasons name every part.
# Faults keep the order of the trials; doubts go by their size.
table_objections <- function(tables) {
  by_trial <- Map(row_objections, tables, trials()[names(tables)])
  findings <- do.call(c, unname(by_trial))
  doubt <- vapply(findings, \(found) log_miss(found$error) * (found$gravity == "doubt"), 1)
  findings[order(sequence(lengths(by_trial)), -doubt)]
}

mean_objections <- function(tables) {
  pingpong <- tables$zoo[tables$zoo$operation == "pingpong", ]
  means <- if (NROW(tables$patterns)) pattern_means(tables$patterns)
  is_poor <- means$error > GOOD_PATTERN_MEANS[means$kind]
  c(
    finding_per_row("patterns_missed", "doubt", means[is_poor, c("kind", "error")]),
    if (mean(pingpong$scatter) > LARGEST_GOOD_SCATTER) finding("scattered", "doubt")
  )
}

host_objections <- function(hosts) {
  if (anyNA(hosts)) finding("too_few_hosts", "doubt", hosts = length(setdiff(hosts, NA)))
}

# The gravest finding decides. The model repeats those of its own campaign, and they come first: a
# fault in the measurement explains the misses.
judge_validation <- function(objections, campaign, model) {
  measured <- campaign_findings(campaign)
  fitted <- model$findings[!finding_codes(model$findings) %in% finding_codes(measured)]
  findings <- as.list(c(measured, fitted, objections))
  list(verdict = worst_verdict(c("good", allowed_verdicts(findings))), findings = findings)
}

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
