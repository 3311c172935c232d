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
