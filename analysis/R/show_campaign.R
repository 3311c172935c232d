#' Print a campaign
#'
#' Says where and how a campaign was measured, which tables it holds, and what is wrong with it.
#'
#' @param x A campaign from [read_campaign()].
#' @param ... Not used.
#' @return `format()` gives the lines; `print()` gives `x`, invisibly.
#' @examples
#' print(example_campaign())
#' @export
print.smpizoo_campaign <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

#' @rdname print.smpizoo_campaign
#' @export
format.smpizoo_campaign <- function(x, ...) {
  facts <- x$metadata$zoo[c("Source", "Started", "Hosts", "MPI-Library", "Budget-Seconds", "Seed")]
  facts <- unlist(facts)
  tables <- Filter(is.data.frame, unclass(x))
  sizes <- vapply(tables, function(table) {
    sizes <- table[["size_bytes"]]
    if (length(sizes)) paste(format_bytes(range(sizes)), collapse = " to ") else ""
  }, "")
  c(
    paste(c("Campaign", x$path), collapse = " in "),
    sprintf("  %s: %s", names(facts), facts),
    "",
    format_table(
      list(table = names(tables), rows = vapply(tables, nrow, 1L), sizes = sizes),
      left = c("table", "sizes")
    ),
    format_paragraph(sprintf("Warning: %s", campaign_caveats(x)), indent = 0)
  )
}
