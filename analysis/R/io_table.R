# Reads tables of samples, also after a trip through a spreadsheet or an editor.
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
SEPARATORS <- c(",", ";", "\t", "|", " ")

split_fields <- function(line, separator) {
  fields <- strsplit(line, separator, fixed = TRUE, useBytes = TRUE)[[1]]
  fields <- gsub("^[^A-Za-z0-9]+|[^A-Za-z0-9]+$", "", fields, useBytes = TRUE)
  tolower(gsub("[ (]+", "_", fields, useBytes = TRUE))
}

# The first line that names every column or, without a header, that starts like a row.
find_layout <- function(path, columns, has_header) {
  lines <- suppressWarnings(readLines(path, n = 100, warn = FALSE))
  for (number in seq_along(lines)) {
    for (separator in SEPARATORS) {
      fields <- split_fields(substr(excerpt_line(lines[number]), 1, 1000), separator)
      if (has_header && all(names(columns) %in% fields)) {
        return(list(skip = number - 1, separator = separator))
      }
      if (!has_header && length(fields) > 1 && fields[1] %in% tolower(columns[[1]])) {
        return(list(skip = number - 1, separator = separator))
      }
    }
  }
  refuse(
    "%s is garbled, or not the right file: expected %s %s, found '%s'", path,
    if (has_header) "the header" else "rows of", paste(names(columns), collapse = ","),
    excerpt(lines[1])
  )
}

excerpt_line <- function(line) gsub("[^\t -~]", "?", line, useBytes = TRUE)

# A missing last newline alone proves nothing, but "6.4" after a column of "6.406500e-04" does.
ends_mid_row <- function(path) {
  connection <- file(path, "rb")
  on.exit(close(connection))
  seek(connection, max(0, file.size(path) - 4096))
  bytes <- readBin(connection, "raw", 4096)
  if (bytes[length(bytes)] %in% charToRaw("\r\n")) {
    return(FALSE)
  }
  lines <- strsplit(rawToChar(bytes[bytes != 0]), "[\r\n]+", useBytes = TRUE)[[1]]
  lines <- excerpt_line(lines)
  shapes <- gsub("[0-9]", "9", sub(".*[,;\t| ]", "", lines))
  fields <- lengths(strsplit(lines, "[,;\t| ]"))
  last <- length(lines)
  last > 2 && (fields[last] < fields[last - 1] || !shapes[last] %in% shapes[-last])
}

read_cells <- function(path, layout, has_header) {
  garbled <- function(condition) {
    refuse("%s is garbled: %s", path, sub("[.] Consider.*", "", conditionMessage(condition)))
  }
  complaints <- list()
  cells <- withCallingHandlers(
    tryCatch(
      data.table::fread(
        file = path, sep = layout$separator, skip = layout$skip, header = has_header, fill = TRUE,
        integer64 = "double", showProgress = FALSE, data.table = FALSE, na.strings = "", dec = "."
      ),
      error = garbled
    ),
    # fread must run to its end, or its next call complains.
    warning = function(condition) {
      complaints[[length(complaints) + 1]] <<- condition
      invokeRestart("muffleWarning")
    }
  )
  if (length(complaints)) garbled(complaints[[1]])
  cells
}

parse_column <- function(cells, kind, separator) {
  if (length(kind) > 1 || !kind %in% names(COLUMN_KINDS)) {
    spellings <- unique(cells)
    codes <- match(tolower(trimws(excerpt(spellings))), tolower(kind))[match(cells, spellings)]
    value <- structure(codes, levels = kind, class = "factor")
    return(list(value = value, expected = paste(kind, collapse = " or ")))
  }
  if (!is.numeric(cells)) {
    text <- excerpt(as.character(cells))
    cells <- suppressWarnings(as.numeric(if (separator == ",") text else chartr(",", ".", text)))
  }
  value <- as.numeric(cells)
  value[!is.finite(value) | !COLUMN_KINDS[[kind]]$accepts(value)] <- NA
  list(value = value, expected = COLUMN_KINDS[[kind]]$expected)
}

pick_columns <- function(cells, columns, has_header, path) {
  if (has_header) {
    return(cells[match(names(columns), split_fields(paste(names(cells), collapse = "\n"), "\n"))])
  }
  filled <- which(vapply(cells, function(column) !all(is.na(column)), TRUE))
  if (max(filled) != length(columns)) {
    refuse(
      "%s is garbled: expected %d columns (%s), found %d", path, length(columns),
      paste(names(columns), collapse = ", "), max(filled)
    )
  }
  cells[seq_along(columns)]
}

# `may_be_cut`: the writer was interrupted, so half a last row is dropped instead of refused.
read_table <- function(path, columns, has_header = TRUE, may_be_cut = FALSE) {
  require_file(path)
  if (file.size(path) > LARGEST_TABLE_BYTES) {
    refuse("%s is larger than the limit of %s", path, format_bytes(LARGEST_TABLE_BYTES))
  }
  layout <- find_layout(path, columns, has_header)
  cells <- pick_columns(read_cells(path, layout, has_header), columns, has_header, path)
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
    parsed <- parse_column(column, kind, layout$separator)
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
