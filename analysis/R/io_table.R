# Reads a table whose columns are known, also after a trip through a spreadsheet or an editor.
#
# A table is described by a named list with an entry for each column: a character vector of the
# words that it may hold, or the name of one of the kinds below.

COLUMN_KINDS <- list(
  size = list(
    expected = "a whole number of bytes",
    accepts = function(value) value >= 0 & value < 2^31 & value == floor(value)
  ),
  count = list(
    expected = "a whole number above 0",
    accepts = function(value) value >= 1 & value == floor(value)
  ),
  seconds = list(expected = "a time of 0 s or more", accepts = function(value) value >= 0),
  number = list(expected = "a number", accepts = function(value) TRUE)
)

LARGEST_TABLE_BYTES <- 4e9

# The cells of the first or the last lines of a file that may be too large to read as text.
peek_cells <- function(path, from_byte, count) {
  connection <- file(path, "rb")
  on.exit(close(connection))
  seek(connection, max(from_byte, 0))
  text <- text_lines(readBin(connection, "raw", count), 100)
  lines <- plain_ascii(substr(text, 1, LONGEST_LINE))
  list(lines = lines, cells = split_cells(lines), is_open = !attr(text, "ends_in_newline"))
}

# The first line that names every column or, without a header, that starts like a row.
find_layout <- function(path, columns, has_header) {
  top <- peek_cells(path, 0, 2e4)
  words <- tolower(gsub("[ (]+", "_", trimws(top$cells, whitespace = "[^A-Za-z0-9]")))
  first <- match(TRUE, apply(words, 1, function(row) {
    if (has_header) all(names(columns) %in% row) else row[1] %in% tolower(columns[[1]])
  }))
  if (is.na(first)) {
    refuse(
      "%s is garbled, or not the right file: expected %s %s, found '%s'", path,
      if (has_header) "the header" else "rows of", paste(names(columns), collapse = ","),
      excerpt(top$lines[1])
    )
  }
  list(
    skip = first - 1, separator = sub("^$", " ", line_separators(top$lines[first])),
    places = if (has_header) match(names(columns), words[first, ]) else seq_along(columns)
  )
}

ends_mid_row <- function(path) {
  end <- peek_cells(path, file.size(path) - 500, 500)
  widths <- rev(rowSums(end$cells != ""))
  end$is_open && length(widths) > 2 &&
    (widths[1] < widths[2] || is_cut_short(end$cells[, max(widths[1], 1)]))
}

read_cells <- function(path, layout, has_header) {
  garbled <- function(condition) {
    cause <- sub("[.] Consider.*", "", conditionMessage(condition), useBytes = TRUE)
    refuse("%s is garbled: %s", path, cause)
  }
  complaint <- NULL
  cells <- withCallingHandlers(
    tryCatch(error = garbled, data.table::fread(
      file = path, sep = layout$separator, skip = layout$skip, header = has_header, fill = TRUE,
      integer64 = "double", showProgress = FALSE, data.table = FALSE, na.strings = "", dec = "."
    )),
    # fread must run to its end, or its next call complains.
    warning = function(condition) {
      complaint <<- complaint %||% condition
      invokeRestart("muffleWarning")
    }
  )
  if (is.null(complaint)) cells else garbled(complaint)
}

parse_column <- function(cells, kind) {
  if (length(kind) > 1 || !kind %in% names(COLUMN_KINDS)) {
    spellings <- unique(cells)
    codes <- match(tolower(trimws(excerpt(spellings))), tolower(kind))[match(cells, spellings)]
    value <- structure(codes, levels = kind, class = "factor")
    return(list(value = value, expected = paste(kind, collapse = " or ")))
  }
  if (!is.numeric(cells)) cells <- parse_numbers(chartr(",", ".", excerpt(cells)), ".")
  value <- as.numeric(cells)
  value[!is.finite(value) | !COLUMN_KINDS[[kind]]$accepts(value)] <- NA
  list(value = value, expected = COLUMN_KINDS[[kind]]$expected)
}

# `may_be_cut`: the writer was interrupted, so half a last row is dropped instead of refused.
read_table <- function(path, columns, has_header = TRUE, may_be_cut = FALSE) {
  require_file(path)
  if (file.size(path) > LARGEST_TABLE_BYTES) {
    refuse("%s is larger than the limit of %s", path, format_bytes(LARGEST_TABLE_BYTES))
  }
  layout <- find_layout(path, columns, has_header)
  cells <- read_cells(path, layout, has_header)
  width <- if (has_header) ncol(cells) else max(which(colSums(!is.na(cells)) > 0), 0)
  if (width < max(layout$places) || !has_header && width > length(columns)) {
    refuse(
      "%s is garbled: expected %d columns (%s), found %d", path, length(columns),
      paste(names(columns), collapse = ", "), width
    )
  }
  cells <- cells[layout$places]
  lines <- seq_len(nrow(cells)) + (layout$skip + has_header)
  is_row <- Reduce(`|`, lapply(cells, function(column) !is.na(column)))
  if (ends_mid_row(path)) {
    if (!may_be_cut) refuse("%s is cut: it ends in the middle of line %d", path, max(lines))
    is_row[length(is_row)] <- FALSE
  }
  if (!all(is_row)) {
    cells <- cells[is_row, , drop = FALSE]
    lines <- lines[is_row]
  }
  table <- Map(function(name, kind, column) {
    parsed <- parse_column(column, kind)
    if (anyNA(parsed$value)) {
      row <- which(is.na(parsed$value))[1]
      refuse(
        "%s is garbled at line %d: expected %s in the column %s, found %s", path, lines[row],
        parsed$expected, name,
        if (is.na(column[row])) "no value" else sprintf("'%s'", excerpt(column[row]))
      )
    }
    parsed$value
  }, names(columns), columns, cells)
  data.table::setDF(table)
}
