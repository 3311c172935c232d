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
    "Modes (%s): %s", how[[thresholds$source]],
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
