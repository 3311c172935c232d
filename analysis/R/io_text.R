# Text as tools print it and as people type or export it: lines, cells and numbers. Every reader of
# a table takes its cells from here.

LARGEST_TEXT_BYTES <- 32e6
MOST_LINES <- 1e6
LONGEST_LINE <- 2000
MOST_COLUMNS <- 40

as_utf8 <- function(text) {
  text[!validUTF8(text)] <- iconv(text[!validUTF8(text)], "latin1", "ASCII", sub = "?")
  Encoding(text) <- "UTF-8"
  text
}

text_lines <- function(bytes, most = -1) {
  connection <- rawConnection(bytes)
  on.exit(close(connection))
  lines <- readLines(connection, most, warn = FALSE, skipNul = TRUE)
  lines <- sub("^\ufeff", "", as_utf8(lines), perl = TRUE)
  structure(lines, ends_in_newline = any(utils::tail(bytes, 1) %in% charToRaw("\r\n")))
}

refuse_large_text <- function(path) {
  refuse("%s is larger than the limit of %s for text", path, format_bytes(LARGEST_TEXT_BYTES))
}

# The lines of a file in UTF-8, which may be compressed.
read_text <- function(path) {
  require_file(path)
  connection <- gzfile(path, "rb")
  on.exit(close(connection))
  damaged <- function(condition) refuse("%s is a damaged or cut compressed file", path)
  bytes <- tryCatch(
    readBin(connection, "raw", LARGEST_TEXT_BYTES + 1),
    error = damaged, warning = damaged
  )
  if (length(bytes) > LARGEST_TEXT_BYTES) refuse_large_text(path)
  lines <- text_lines(bytes, MOST_LINES + 1)
  if (length(lines) > MOST_LINES) {
    refuse("%s has more than the limit of %.0f lines", path, MOST_LINES)
  }
  lines
}

# What a keyboard has for micro signs, full-width brackets and no-break spaces.
ODD_SPELLINGS <- c(
  u = "[\u00b5\u03bc\u039c]", "(" = "\uff08", ")" = "\uff09", " " = "[\u00a0\u2009\u202f]",
  "?" = "[^\\t -~]"
)

# Without a terminal's colours, too.
plain_ascii <- function(text) {
  text <- gsub("\\e\\[[0-9;]*[A-Za-z]", "", as_utf8(text), perl = TRUE)
  is_odd <- grepl("[^\\t -~]", text, perl = TRUE)
  for (plain in names(ODD_SPELLINGS)) {
    text[is_odd] <- gsub(ODD_SPELLINGS[[plain]], plain, text[is_odd], perl = TRUE)
  }
  text
}

# The last that matches a line separates its cells; else white space does. A tab may only pad, and
# a comma may be part of a number.
SEPARATORS <- c(
  "," = "^(?!(.*\\s)?[0-9][0-9.,]*(?<!,) +[0-9]).*,", "\t" = "^(?!.*\\S {2,}\\S).*\\S *\\t\\s*\\S",
  ";" = "[^;];", "|" = "[^|][|]"
)

line_separators <- function(lines) {
  lines <- gsub("\"[^\"]*\"", "x", lines, perl = TRUE)
  separators <- character(length(lines))
  for (separator in names(SEPARATORS)) {
    separators[grepl(SEPARATORS[[separator]], lines, perl = TRUE)] <- separator
  }
  separators
}

# A character matrix with a row for each line, padded with "".
split_cells <- function(lines, separators = line_separators(lines)) {
  # A quote without its pair would swallow the next lines. Markdown's frame and emphasis go too.
  lines <- gsub("\"[^\"]*\"(*SKIP)(*FAIL)|\"|^\\s*[|]|[*`]|(?<=\\t)\\s+", "", lines, perl = TRUE)
  lines <- gsub(sprintf("(?i)(?<=[0-9]) (?=(%s)(\\s|$))", ANY_UNIT), "", lines, perl = TRUE)
  most_cells <- 1 + max(nchar(gsub("[^\\s,;|]+", "", lines, perl = TRUE)), 0)
  cells <- matrix("", length(lines), min(most_cells, MOST_COLUMNS))
  for (separator in unique(separators)) {
    cells[separators == separator, ] <- unlist(scan(
      text = paste0(trimws(lines[separators == separator]), " "), sep = separator, quote = "\"",
      what = rep(list(""), ncol(cells)), fill = TRUE, flush = TRUE, strip.white = TRUE,
      na.strings = character(), blank.lines.skip = FALSE, quiet = TRUE
    ))
  }
  cells[, seq_len(max(which(colSums(cells != "") > 0), 1)), drop = FALSE]
}

# NA where a cell is no plain number with that decimal mark.
parse_numbers <- function(cells, mark = decimal_mark(cells)) {
  if (mark %in% ",") cells <- chartr(".,", ",.", cells)
  digits <- "([0-9]+|[1-9][0-9]{0,2}([, ][0-9]{3})+)([.][0-9]*)?|[.][0-9]+"
  is_number <- grepl(sprintf("^\\s*[-+]?(%s)([eE][-+]?[0-9]+)?\\s*$", digits), cells, perl = TRUE)
  values <- rep(NA_real_, length(cells))
  values[is_number] <- as.numeric(gsub("[, ]", "", cells[is_number], perl = TRUE))
  structure(replace(values, !is.finite(values), NA), dim = dim(cells))
}

# The mark with which more cells are numbers, or NA: 1,234 alone proves nothing.
decimal_mark <- function(cells) {
  cells <- utils::head(grep("[.,]", cells, value = TRUE, perl = TRUE), 5000)
  failures <- vapply(c(".", ","), function(mark) sum(is.na(parse_numbers(cells, mark))), 1)
  if (failures[1] == failures[2]) NA else names(which.min(failures))
}

# A missing last newline alone proves nothing, but "6.4" below a column of "6.406500e-04" does.
is_cut_short <- function(column) {
  decimals <- nchar(sub("^[^.,]*", "", column))
  others <- utils::head(decimals, -1)[grepl("^[0-9]", utils::head(column, -1))]
  isTRUE(mean(others == median(others)) > 0.8 && utils::tail(decimals, 1) < median(others))
}
