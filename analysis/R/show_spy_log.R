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
