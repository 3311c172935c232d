# The words and tables of the spy's report, for the terminal and the page alike.

MOST_PRINTED_ROWS <- 8
MOST_ANSWER_ROWS <- 3

spy_headline <- function(log) {
  peak <- largest_row(log$resources, log$resources$rss_max_bytes)
  elapsed <- format_seconds(metadata_number(log$metadata, "Elapsed-Seconds"))
  c(
    stats::setNames(elapsed, if (is_simulated_log(log)) "simulated" else "elapsed"),
    if (nrow(log$ranks)) {
      c(
        ranks = format_count(nrow(log$ranks)),
        "in MPI" = format_percent(sum(log$ranks$mpi_s) / sum(log$ranks$span_s)),
        messages = format_count(sum(log$messages$messages)),
        sent = format_bytes(sum(log$messages$bytes))
      )
    },
    if (is_watched(log)) {
      stats::setNames(format_bytes(peak$rss_max_bytes), sprintf("resident on rank %d", peak$rank))
    }
  )
}

spy_regime_table <- function(regimes) {
  list(
    class = regimes$name, from = format_bytes(regimes$from_bytes),
    messages = format_count(regimes$messages), bytes = format_bytes(regimes$bytes),
    time = format_seconds(regimes$duration_s),
    share = format_percent(regimes$duration_s / sum(regimes$duration_s))
  )
}

spy_call_table <- function(calls, rows = Inf) {
  shown <- utils::head(calls, rows)
  list(
    call = shown$name, calls = format_count(shown$calls), bytes = format_bytes(shown$bytes),
    time = format_seconds(shown$duration_s),
    share = format_percent(shown$duration_s / sum(calls$duration_s))
  )
}

spy_pair_table <- function(messages, rows) {
  shown <- utils::head(messages[order(-messages$bytes), ], rows)
  list(
    pair = sprintf("%d to %d", shown$source, shown$destination),
    messages = format_count(shown$messages), bytes = format_bytes(shown$bytes),
    sending = format_seconds(shown$send_s), receiving = format_seconds(shown$receive_s)
  )
}

# The largest ranks, if there are too many.
spy_resource_table <- function(resources, rows) {
  shown <- resources[sort(utils::head(order(-resources$rss_max_bytes), rows)), ]
  list(
    rank = format_whole(shown$rank), host = shown$host, program = shown$program,
    ended = shown$ended,
    CPU = format_seconds(shown$cpu_s), wall = format_seconds(shown$wall_s),
    virtual = format_bytes(shown$virtual_max_bytes), resident = format_bytes(shown$rss_max_bytes),
    stack = format_bytes(shown$stack_max_bytes), cores = as.character(shown$cores)
  )
}

spy_thread_table <- function(threads, rows) {
  shown <- threads[sort(utils::head(order(-threads$cpu_s), rows)), ]
  list(
    rank = ifelse(is.na(shown$rank), "-", format_whole(shown$rank)), thread = shown$name,
    role = shown$role, CPU = format_seconds(shown$cpu_s), wall = format_seconds(shown$wall_s),
    "waiting for a core" = format_seconds(shown$queued_s), cores = as.character(shown$cores),
    finding = ifelse(is.na(shown$finding), "", shown$finding)
  )
}

spy_prediction_table <- function(times) {
  titles <- c(
    traced = "as traced", campaign = "the campaign's", changed = "changed", ideal = "free of cost"
  )
  known <- function(format, values) ifelse(is.na(values), "-", format(values))
  list(
    network = unname(titles[times$network]), latency = known(format_seconds, times$latency_s),
    bandwidth = known(format_rate, times$bytes_per_s), "run time" = format_seconds(times$elapsed_s),
    "MPI_Init to MPI_Finalize" = format_seconds(times$span_s),
    "in MPI" = format_percent(times$mpi_share)
  )
}

spy_prediction_sentence <- function(prediction) {
  elapsed_s <- stats::setNames(prediction$times$elapsed_s, prediction$times$network)
  # A campaign of one machine has no network of its own.
  own_s <- elapsed_s[[2]]
  cost_s <- max(own_s - elapsed_s[["ideal"]], 0)
  paste0(
    sprintf(
      "On %d node(s) of this platform it would run for %s, of which the network costs %s (%s).",
      length(unique(prediction$hosts)), format_seconds(own_s), format_seconds(cost_s),
      format_percent(cost_s / own_s)
    ),
    if (all(c("campaign", "changed") %in% names(elapsed_s))) {
      sprintf(
        " With the change it would run for %s (%s).", format_seconds(elapsed_s[["changed"]]),
        format_signed_percent(elapsed_s[["changed"]] / own_s - 1)
      )
    }
  )
}

spy_regime_title <- function(summary) {
  origin <- if (summary$has_own_regimes) "as the campaign found them" else "by the usual limits"
  paste("Messages and collectives as mice, cats and elephants,", origin)
}

spy_section <- function(title, lines) if (length(lines)) c("", title, lines)

format_spy_opening <- function(summary) {
  headline <- spy_headline(summary$log)
  c(
    summary$log$metadata$Command,
    format_paragraph(paste(headline, names(headline), collapse = ", ")),
    spy_section("Bottleneck", format_paragraph(say_findings(summary$bottleneck)))
  )
}

format_spy_costs <- function(summary, rows, findings) {
  log <- summary$log
  c(
    if (nrow(log$calls)) {
      spy_section("Longest calls", format_table(spy_call_table(summary$calls, rows)))
    },
    spy_section("Memory and CPU", c(
      if (is_watched(log)) {
        format_table(spy_resource_table(log$resources, rows), c("host", "program", "ended"))
      },
      format_paragraph(findings)
    ))
  )
}

format_spy_answer <- function(summary) {
  findings <- shortened(spy_findings(summary$log), MOST_ANSWER_ROWS)
  c(format_spy_opening(summary), format_spy_costs(summary, MOST_ANSWER_ROWS, findings))
}

format_spy_summary <- function(summary) {
  log <- summary$log
  c(
    format_spy_opening(summary),
    if (nrow(log$sizes)) {
      spy_section(spy_regime_title(summary), format_table(spy_regime_table(summary$regimes)))
    },
    if (nrow(log$messages)) {
      spy_section("Busiest pairs", format_table(spy_pair_table(log$messages, MOST_PRINTED_ROWS)))
    },
    format_spy_costs(summary, MOST_PRINTED_ROWS, spy_findings(log))
  )
}

format_spy_prediction <- function(prediction, in_full) {
  c(
    spy_section("Prediction", c(
      format_paragraph(spy_prediction_sentence(prediction)),
      format_table(spy_prediction_table(prediction$times))
    )),
    if (in_full) spy_section("Translated for SimGrid", format_paragraph(prediction$translations))
  )
}

#' Show a log of the spy
#'
#' @param x A log, from [read_spy_log()].
#' @param ... Ignored.
#' @return `format()` gives the lines, and `print()` its argument, invisibly.
#' @export
print.smpizoo_spy_log <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

#' @rdname print.smpizoo_spy_log
#' @export
format.smpizoo_spy_log <- function(x, ...) {
  facts <- unlist(x$metadata[c("Command", "Ranks", "Elapsed-Seconds", "Exit-Status")])
  rows <- vapply(x[SPY_TABLES], nrow, 1L)
  c(
    paste("Log of the spy in", x$path), sprintf("  %s: %s", names(facts), facts), "",
    format_table(list(table = SPY_TABLES, rows = rows), left = "table")
  )
}
