# The verdict's scope: what is proven, what is off and by how much, and what was not measured.

SUBJECTS <- c(
  pingpong = "ping-pongs", overheads = "sends and receives", inside = "intra-node messages",
  routes = "streams", sharing = "competing streams", latency = "farther nodes' latency",
  queues = "queueing", "point-to-point" = "exchanges", collective = "loops of collectives",
  costs = "CPU costs and progress", fullnode = "full nodes", algorithms = "collectives",
  window = "one-sided calls", nonblocking = "non-blocking collectives",
  neighbourhood = "neighbourhood collectives", packing = "packing and buffers",
  advanced = "advanced patterns", speed = "computing", memory = "memory", calls = "polling",
  stalls = "stalls"
)

# Each subject with its sizes, unless it has no others.
name_runs <- function(runs, scope) {
  is_whole <- table(scope$subject)[runs$subject] == 1
  sizes <- ifelse(is_whole | is.na(runs$from_bytes), "", paste(" of", format_range(runs)))
  paste0(SUBJECTS[runs$subject], sizes)
}

by_subject <- function(runs, summarise) {
  bind_rows(lapply(split(runs, factor(runs$subject, names(SUBJECTS)), drop = TRUE), summarise))
}

# Only the widest run of each subject, which is safe to rely on.
say_proven <- function(scope) {
  runs <- by_subject(scope[scope$status == "proven", ], function(runs) {
    runs[order(-runs$to_bytes / pmax(runs$from_bytes, 1))[1], ]
  })
  if (NROW(runs)) name_runs(runs, scope) else "nothing"
}

# From the first to the last size with this status.
spanned_runs <- function(scope, status) {
  by_subject(scope[scope$status == status, ], function(runs) {
    data.frame(
      runs[which.max(log_miss(runs$error)), c("subject", "error")],
      from_bytes = min(runs$from_bytes), to_bytes = max(runs$to_bytes)
    )
  })
}

say_off <- function(scope) {
  runs <- spanned_runs(scope, "off")
  if (NROW(runs)) {
    runs <- runs[order(-log_miss(runs$error)), ]
    factors <- two_digits(exp(log_miss(runs$error)))
    sprintf("%s (%sx %s)", name_runs(runs, scope), factors, format_direction(runs$error))
  }
}

say_unmeasured <- function(scope, model) {
  nodes <- length(unique(model$hosts))
  not_applicable <- c("latency", "stalls", "algorithms", if (nodes == 1) c("inside", "queues"))
  missing <- setdiff(names(SUBJECTS), c(scope$subject, not_applicable))
  c(
    if (nodes == 1) "a network between nodes" else sprintf("more than %d nodes", nodes),
    paste("messages above", format_bytes(model$range_bytes[2])), SUBJECTS[missing]
  )
}

# The subjects under each heading. NULL for a validation of format version 1.
scope_clauses <- function(validation) {
  scope <- validation$scope
  if (is.null(scope)) {
    return(NULL)
  }
  unproven <- spanned_runs(scope, UNPROVEN)
  clauses <- list(
    say_proven(scope),
    "Off, at worst" = say_off(scope),
    Unproven = if (NROW(unproven)) name_runs(unproven, scope),
    "Not measured" = say_unmeasured(scope, validation$model)
  )
  names(clauses)[1] <- sprintf("Proven within %.0f%%", 100 * PROVEN_ERROR)
  Filter(length, clauses)
}

say_clauses <- function(clauses, most) {
  sprintf("%s: %s.", names(clauses), vapply(clauses, list_some, "", most))
}

scope_sentences <- function(validation) say_clauses(scope_clauses(validation), Inf)

# As many subjects as fit in `most_lines`.
format_scope <- function(validation, most_lines) {
  clauses <- scope_clauses(validation)
  for (most in max(lengths(clauses), 1):1) {
    lines <- format_paragraph(say_clauses(clauses, most), indent = 0)
    if (length(lines) <= most_lines) break
  }
  lines
}
