# A model in words and tables.

format_mice <- function(mice) {
  sprintf(
    "%s (80%% of samples from %s to %s)", format_seconds(mice$time_s), format_seconds(mice$p10_s),
    format_seconds(mice$p90_s)
  )
}

format_cats <- function(cats) {
  at_1_kb <- format_seconds(cats$factor_s * 1000^cats$exponent)
  sprintf("%s * (size / 1 kB)^%.2f", at_1_kb, cats$exponent)
}

# A cache or a token bucket lets the first bytes through nearly free, and the line then starts
# below 0 s. Holding it at 0 would overstate the bandwidth, so the head start is given in bytes.
format_elephants <- function(elephants) {
  rate <- format_rate(elephants$bandwidth_bytes_per_s)
  free_bytes <- -elephants$intercept_s * elephants$bandwidth_bytes_per_s
  if (abs(free_bytes) < 0.001 * elephants$from_bytes) {
    paste("size /", rate)
  } else if (free_bytes < 0) {
    sprintf("%s + size / %s", format_seconds(elephants$intercept_s), rate)
  } else {
    sprintf("size / %s, with the first %s free", rate, format_bytes(free_bytes))
  }
}

regime_columns <- function(regimes) {
  laws <- list(mice = format_mice, cats = format_cats, elephants = format_elephants)
  cells <- vapply(names(laws), function(name) {
    regime <- regimes[[name]]
    if (is.null(regime)) {
      return(c("-", "not seen in this range of sizes", "-"))
    }
    c(
      paste(format_bytes(regime$from_bytes), "to", format_bytes(regime$to_bytes)),
      laws[[name]](regime), format_percent(regime$error)
    )
  }, character(3))
  list(regime = names(laws), sizes = cells[1, ], "one-way time" = cells[2, ], "off by" = cells[3, ])
}

format_regimes <- function(regimes) {
  format_table(regime_columns(regimes), left = c("regime", "sizes", "one-way time"))
}

format_thresholds <- function(thresholds) {
  starts <- c(
    eager = 0, detached = thresholds$detached_from_bytes,
    synchronous = thresholds$synchronous_from_bytes
  )
  ends <- c(starts[-1], Inf)
  spans <- ifelse(
    starts >= ends, "no such mode",
    ifelse(
      is.finite(ends), sprintf("%s to %s B", format_whole(starts), format_whole(ends - 1)),
      sprintf("from %s B", format_whole(starts))
    )
  )
  how <- c(measured = "measured", inferred = "inferred from the curves", assumed = "assumed")
  sprintf(
    "Modes (%s%s): %s", how[[thresholds$source]],
    paste0("", sprintf("; no send waits up to %s B", format_whole(thresholds$searched_to_bytes))),
    paste(names(starts), spans, sep = ": ", collapse = "; ")
  )
}

format_calls <- function(calls) {
  names <- c(wtime_s = "MPI_Wtime", iprobe_s = "MPI_Iprobe", test_s = "MPI_Test")
  costs <- vapply(names(names), function(name) {
    if (is.null(calls[[name]])) "not measured" else format_seconds(calls[[name]])
  }, "")
  paste("Calls:", paste(names, costs, collapse = ", "))
}

format_origin <- function(model) {
  sprintf(
    "Network from %s to %s, %s to %s", model$hosts[1], model$hosts[2],
    format_bytes(model$range_bytes[1]), format_bytes(model$range_bytes[2])
  )
}

#' @export
format.smpizoo_model <- function(x, ...) {
  counts <- colSums(bind_rows(x$samples))
  c(
    format_origin(x),
    format_regimes(x$regimes),
    "",
    format_thresholds(x$thresholds),
    format_calls(x$calls),
    sprintf(
      "Pieces: %s (%.0f observations fitted, %.0f outliers set aside)",
      paste(names(x$curves), vapply(x$curves, nrow, 1L), collapse = ", "), counts[["fitted"]],
      counts[["outliers"]]
    ),
    format_certainty(x)
  )
}

#' @export
print.smpizoo_model <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

#' @rdname summary.smpizoo_model
#' @export
format.smpizoo_model_summary <- function(x, ...) {
  pieces <- x$pieces
  c(format(x$model), "", format_table(left = "operation", list(
    operation = ifelse(pieces$piece == 1, pieces$operation, ""),
    "from (B)" = format_whole(pieces$from_bytes),
    "95% interval" = ifelse(
      is.na(pieces$low_bytes) | pieces$low_bytes == pieces$high_bytes, "",
      paste(format_whole(pieces$low_bytes), "to", format_whole(pieces$high_bytes))
    ),
    intercept = format_seconds(pieces$intercept_s),
    "1 / slope" = ifelse(
      pieces$slope_s_per_byte > 0, format_rate(1 / pmax(pieces$slope_s_per_byte, 1e-15)), "flat"
    ),
    "known to" = format_percent(pieces$precision),
    noise = format_percent(pieces$spread),
    modes = ifelse(is.na(pieces$modes), "-", pieces$modes),
    tail = format_percent(pieces$tail_weight)
  )))
}

#' @rdname summary.smpizoo_model
#' @export
print.smpizoo_model_summary <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
