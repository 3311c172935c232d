# Text as tools print it and as people paste, type or export it: lines, cells and numbers.

LARGEST_TEXT_BYTES <- 32e6
MOST_LINES <- 1e6
LONGEST_LINE <- 2000
MOST_COLUMNS <- 40

# The micro signs, no-break spaces, full-width brackets, a byte-order mark and terminal colours.
PLAIN_SPELLINGS <- c(
  "\\xc2\\xb5|\\xce\\xbc" = "u", "\\xc2\\xa0|\\xe2\\x80[\\x89\\xaf]" = " ",
  "\\xef\\xbc\\x88" = "(", "\\xef\\xbc\\x89" = ")", "\\xef\\xbb\\xbf|\\x1b\\[[0-9;]*[A-Za-z]" = "",
  "[^\\t -~]" = "?"
)

plain_ascii <- function(text) {
  odd <- grepl("[^\\t -~]", text, perl = TRUE, useBytes = TRUE)
  for (pattern in names(PLAIN_SPELLINGS)) {
    text[odd] <- gsub(pattern, PLAIN_SPELLINGS[[pattern]], text[odd], perl = TRUE, useBytes = TRUE)
  }
  text
}

read_text <- function(path) {
  require_file(path)
  if (file.size(path) > LARGEST_TEXT_BYTES) {
    refuse("%s is larger than the limit of %s for text", path, format_bytes(LARGEST_TEXT_BYTES))
  }
  bytes <- readBin(path, "raw", file.size(path))
  connection <- rawConnection(bytes)
  on.exit(close(connection))
  lines <- readLines(connection, MOST_LINES + 1, warn = FALSE, skipNul = TRUE)
  if (length(lines) > MOST_LINES) {
    refuse("%s has more than the limit of %.0f lines", path, MOST_LINES)
  }
  structure(plain_ascii(lines), ends_in_newline = bytes[length(bytes)] %in% charToRaw("\r\n"))
}

# What `srun --label`, `mpirun --tag-output`, a quoted mail or a dated log puts before each line.
LINE_LABEL <- paste0(
  "^\\s*(>[> ]*|[0-9]+: |\\[[^]]*\\](<std(out|err)>)?:?|",
  "[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9:.]+Z? )"
)

without_labels <- function(lines) {
  lines[] <- sub(LINE_LABEL, "", substr(lines, 1, LONGEST_LINE), perl = TRUE)
  lines
}

starts_with_number <- function(lines) grepl("^[\\s\"|]*[0-9]", lines, perl = TRUE)

# A comma is the last choice but one, since it may be part of a number.
find_separator <- function(rows) {
  rows <- trimws(utils::head(rows, 1000))
  is_common <- function(pattern) mean(grepl(pattern, rows, perl = TRUE)) > 0.5
  for (separator in c("|", ";", "\t")) {
    if (isTRUE(is_common(sprintf("[^%1$s]\\%1$s+[^%1$s]", separator)))) {
      return(separator)
    }
  }
  if (isTRUE(is_common(",") && !is_common("^[0-9][0-9.,]*(?<!,) +[0-9]"))) "," else " "
}

# A character matrix with a row for each line, padded with "".
split_cells <- function(lines, separator) {
  if (separator == " ") {
    # A unit stays with its number.
    lines <- gsub(sprintf("(?i)(?<=[0-9]) (?=(%s)(\\s|$))", ANY_UNIT), "", lines, perl = TRUE)
  }
  between <- switch(separator,
    " " = "\\s+",
    "\t" = " *\t\\s*",
    paste0("\\s*\\", separator, "\\s*")
  )
  quoted <- if (any(grepl("\"", lines, fixed = TRUE))) "\"[^\"]*\"(*SKIP)(*FAIL)|" else ""
  lines <- gsub(paste0(quoted, between), "\n", trimws(lines), perl = TRUE)
  lines <- gsub(if (separator == "|") "^\n|[\"*`]" else "\"", "", lines, perl = TRUE)
  cells <- strsplit(lines, "\n", fixed = TRUE)
  counts <- lengths(cells)
  table <- matrix("", length(lines), clamp(max(counts, 0), 1, MOST_COLUMNS))
  places <- cbind(rep(seq_along(lines), counts), sequence(counts))
  inside <- places[, 2] <= MOST_COLUMNS
  table[places[inside, , drop = FALSE]] <- as.character(unlist(cells))[inside]
  table
}

# The decimal mark that a column's cells prove, or NA: 1,234 alone proves nothing.
decimal_mark <- function(cells) {
  cells <- utils::head(grep("[.,]", cells, value = TRUE, perl = TRUE), 5000)
  proves <- function(mark, other) {
    pattern <- "^(0%1$s|[0-9]{4,}%1$s|.*%2$s[0-9]{3}%1$s|[0-9 ]*%1$s(?![0-9]{3}([^0-9eE]|$)))"
    grouped <- "^[0-9]{1,3}(%2$s[0-9]{3}){2}"
    sum(grepl(sprintf(paste0(pattern, "|", grouped), mark, other), cells, perl = TRUE))
  }
  votes <- c("." = proves("[.]", ","), "," = proves(",", "[.]"))
  if (any(votes > 0)) names(which.max(votes)) else NA
}

# NA where a cell is no plain number with that decimal mark.
parse_numbers <- function(cells, mark = ".") {
  if (mark == ",") cells <- chartr(".,", ",.", cells)
  digits <- "([0-9]+|[1-9][0-9]{0,2}([, ][0-9]{3})+)([.][0-9]*)?|[.][0-9]+"
  is_number <- grepl(sprintf("^\\s*[-+]?(%s)([eE][-+]?[0-9]+)?\\s*$", digits), cells, perl = TRUE)
  values <- rep(NA_real_, length(cells))
  values[is_number] <- as.numeric(gsub("[, ]", "", cells[is_number], perl = TRUE))
  replace(values, !is.finite(values), NA)
}

# For tools, which all write a decimal point unless a spreadsheet has changed it.
parse_columns <- function(cells) {
  mark <- decimal_mark(cells)
  matrix(parse_numbers(cells, if (is.na(mark)) "." else mark), nrow(cells))
}

# Whether the file stops inside one of `cells`, the times of the lines `at`: the others have the
# same number of decimals, and this one has fewer.
is_cut_short <- function(cells, at, lines) {
  is_last <- at == length(lines) & !attr(lines, "ends_in_newline")
  if (!any(is_last)) {
    return(is_last)
  }
  decimals <- nchar(sub("^[^.,]*", "", cells))
  others <- decimals[!is_last & grepl("^[0-9]", cells)]
  is_last & isTRUE(mean(others == median(others)) > 0.8) & decimals < median(c(others, 0))
}
