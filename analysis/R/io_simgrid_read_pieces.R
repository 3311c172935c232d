# Numbers and tables, as SimGrid reads them from an option's text.

# As C reads it, so with NaN and Inf; NA for anything else.
simgrid_number <- function(text) {
  pattern <- "(?i)^[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?|nan|inf(inity)?)$"
  suppressWarnings(as.numeric(ifelse(grepl(pattern, text, perl = TRUE), text, NA)))
}

is_garbage <- function(value) is.na(value) & !is.nan(value)

# SimGrid reads a table's values as times, so each may have a unit.
table_values <- function(text) {
  scales <- c(ps = 1e-12, ns = 1e-9, us = 1e-6, ms = 1e-3, s = 1)
  unit <- sub("^.*[0-9.]", "", text)
  has_unit <- unit %in% names(scales)
  text[has_unit] <- sub("[a-z]+$", "", text[has_unit])
  simgrid_number(text) * unname(ifelse(has_unit, scales[unit], 1))
}

# A row for each piece of a table of factors or overheads, in the order written. A piece applies
# above `above_bytes`, which is only the leading digits of its `threshold`. `value` is the factor or
# the overhead's seconds, and `slope` the overhead's seconds per byte.
split_pieces <- function(text) {
  pieces <- as.character(Filter(nzchar, strsplit(text, ";", fixed = TRUE)[[1]]))
  fields <- strsplit(pieces, ":", fixed = TRUE)
  field <- function(number) vapply(fields, function(piece) c(piece, "0", "0")[number], "")
  above_bytes <- simgrid_number(sub("^([-+]?[0-9]*).*", "\\1", field(1)))
  owners <- rep(seq_along(fields), lengths(fields) - 1)
  garbled <- owners[is_garbage(table_values(as.character(unlist(lapply(fields, `[`, -1)))))]
  data.frame(
    above_bytes,
    value = table_values(field(2)), slope = table_values(field(3)),
    text = pieces, threshold = field(1), numbers = lengths(fields),
    is_readable = lengths(fields) > 1 & !is.na(above_bytes) & !seq_along(fields) %in% garbled
  )
}

# The same, in the order in which SimGrid applies them.
parse_pieces <- function(text) {
  pieces <- split_pieces(text)
  pieces[order(pieces$above_bytes), ]
}
