# Finds the tables in a text, which may also hold titles, notes and a job's log.

MOST_RUNS <- 2000

require_few_runs <- function(count) {
  if (count > MOST_RUNS) refuse("the file holds more than the limit of %d runs", MOST_RUNS)
}

# What `srun --label`, `mpirun --tag-output`, a quoted mail or a dated log puts before each line.
LINE_LABEL <- local({
  month <- "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
  clock <- "[0-9]{2}:[0-9]{2}:[0-9]{2}([.,][0-9]+)?(Z|[-+][0-9:]{4,5})?"
  dates <- c(
    sprintf("[A-Z]{3} %s +[0-9]+ %s( [A-Z]{3,4})? [0-9]{4}", month, clock),
    sprintf("(%s +[0-9]+ |[0-9]+[-/][0-9]+[-/][0-9]+[T ])?%s", month, clock)
  )
  labels <- c(
    ">[> ]*", "[0-9]+: ", "[A-Z][\\w.-]*[0-9]: ", "1[0-9]{9}[.][0-9]+:? ",
    sprintf("\\[(?!(%s)\\])[^]]*\\](<std(out|err)>)?:?", ANY_UNIT),
    paste0(dates, "(:? ([-|] |INFO\\b:?|\\S+ \\S+\\[[0-9]+\\]:| )*|(?=\\[))")
  )
  sprintf("(?i)^(\\s*(%s))+", paste(labels, collapse = "|"))
})

# A line's words, whatever a spreadsheet has put between them.
as_words <- function(lines) trimws(gsub("[\\s\",;|]+", " ", lines, perl = TRUE))

# The last number that `lines` have in the place of a # of `pattern`, or NA. A # before a letter is
# itself.
stated_number <- function(lines, pattern) {
  pattern <- sprintf("(?i)(?|%s)", gsub("#(?![a-z])", "([0-9]+)", pattern, perl = TRUE))
  lines <- as_words(lines)
  found <- unlist(regmatches(lines, regexec(pattern, lines, perl = TRUE)))
  as.numeric(utils::tail(c(NA, found), 1))
}

commonest <- function(values) unique(values)[which.max(tabulate(match(values, unique(values))))]

# A file's lines, and which of them are rows: those with two numbers that are no prose.
read_sheet <- function(path) {
  text <- read_text(path)
  lines <- gsub(" {4,}", "   ", plain_ascii(substr(text, 1, LONGEST_LINE)), perl = TRUE)
  lines <- sub(LINE_LABEL, "", lines, perl = TRUE)
  # Between columns of spaces, a bar or what is left of a plus-minus sign is a rule, not a cell.
  is_ruled <- grepl("^[^|]*\\S {2,}[^|\\s].* [|] ", lines, perl = TRUE)
  lines[is_ruled] <- gsub(" [|?] ", "   ", lines[is_ruled], perl = TRUE)
  separators <- line_separators(lines)
  cells <- split_cells(sub("^[\\s\"]*[#%].*", "", lines, perl = TRUE), separators)
  is_number <- matrix(grepl(NUMBER_CELL, cells, perl = TRUE), nrow(cells))
  numbers <- rowSums(is_number)
  widths <- rowSums(cells != "")
  number_at <- function(place) is_number[cbind(seq_along(lines), clamp(place, 1, ncol(cells)))]
  has_pair <- number_at(1) & number_at(2) | number_at(widths - 1) & number_at(widths)
  list(
    path = path, lines = lines, words = as_words(lines), separators = separators,
    numbers = numbers, widths = widths,
    is_row = numbers >= 2 & (nzchar(separators) | has_pair | numbers >= widths / 2),
    opens_with_number = grepl("^[\\s\"|]*[0-9]", lines, perl = TRUE),
    is_open = !attr(text, "ends_in_newline")
  )
}

# The lines `at` as a table. It `is_open` if the file ends in its last row, without a newline.
sheet_rows <- function(sheet, at) {
  separator <- commonest(sheet$separators[at])
  cells <- split_cells(sheet$lines[at], separator)
  list(
    path = sheet$path, line = at, separator = separator, cells = cells,
    widths = rowSums(cells != ""),
    is_open = sheet$is_open && max(at) == length(sheet$lines)
  )
}

# Between spaces, "Avg Latency (us)" is one name. Wide gaps tell; else units and qualifiers are
# joined to their names.
split_header <- function(line, separator, count) {
  line <- trimws(sub("^[\\s#%]+", "", line, perl = TRUE))
  cells <- if (nzchar(separator)) split_cells(line, separator)[1, ]
  attached <- function(text) if (grepl("^[[(]", text)) text else gsub(" ([[(])", "_\\1", text)
  words <- attached(sub("^[# ]+", "", as_words(line)))
  qualifier <- "(?i)\\b(message|msg|avg|mean|min|max|tail|way|trip|round|one|p[0-9]+|[0-9]+%) "
  splits <- c(
    list(cells %||% strsplit(line, "\\s{2,}|\t")[[1]]),
    strsplit(c(words, gsub(qualifier, "\\1_", words, perl = TRUE)), " ", fixed = TRUE)
  )
  c(splits[lengths(splits) == count], list(cells %||% splits[[3]]))[[1]]
}

# The names of `count` columns from the lines `above`, or "". A line of units may follow the names.
find_header <- function(above, separator, count, wanted) {
  candidates <- lapply(utils::tail(above, 5), function(line) {
    names <- c(split_header(line, separator, count), character(count))
    if (nzchar(separator) || !nzchar(names[count + 1])) names[seq_len(count)]
  })
  candidates <- Filter(function(names) sum(nzchar(names)) > 1, candidates)
  last <- length(candidates)
  unit <- sprintf("(?i)^\\W*(%s|\\S+/s\\w*|\\w+ps|units?)?\\W*$", ANY_UNIT)
  if (last > 1 && all(grepl(unit, candidates[[last]], perl = TRUE))) {
    candidates[[last]] <- paste(candidates[[last - 1]], candidates[[last]])
  }
  is_header <- function(names) {
    any(column_roles(names) != "other" | tolower(names) %in% tolower(wanted))
  }
  Find(is_header, candidates, right = TRUE) %||% character(count)
}

# A line that touches a row, and starts with a number or has as many cells, is a damaged row.
with_damaged_rows <- function(sheet, rows) {
  beside <- intersect(setdiff(c(rows - 1, rows + 1), rows), seq_along(sheet$lines))
  is_alike <- sheet$numbers[beside] > 0 & sheet$widths[beside] == commonest(sheet$widths[rows])
  sort(c(rows, beside[is_alike | sheet$opens_with_number[beside]]))
}

# The tables among the lines `at`, each with its `names` and the lines of text `above` it. A line
# that speaks of sizes starts the next. `wanted` are names that mark a header.
find_tables <- function(sheet, at = seq_along(sheet$lines), wanted = NULL) {
  rows <- at[sheet$is_row[at]]
  words <- at[!sheet$is_row[at] & grepl("[A-Za-z]", sheet$lines[at], perl = TRUE)]
  headers <- words[
    grepl(COLUMN_WORDS[["size"]], column_words(sheet$lines[words]), perl = TRUE) &
      !grepl("^[0-9]+ ", sheet$words[words], perl = TRUE)
  ]
  parts <- unname(split(rows, findInterval(rows, headers)))
  require_few_runs(length(parts))
  Map(function(rows, before) {
    rows <- rows[sheet$numbers[rows] >= median(sheet$numbers[rows]) / 2]
    table <- sheet_rows(sheet, setdiff(with_damaged_rows(sheet, rows), headers))
    count <- max(which(colMeans(table$cells != "") > 0.5), 1)
    table$cells <- table$cells[, seq_len(count), drop = FALSE]
    table$above <- sheet$lines[words[words > before & words < table$line[1]]]
    table$names <- find_header(table$above, table$separator, count, wanted)
    # R writes the numbers of its rows without a name above them.
    if (!nzchar(table$names[count]) && identical(table$cells[, 1], as.character(seq_along(rows)))) {
      table$names <- c("", table$names[-count])
    }
    table
  }, parts, utils::head(c(0, vapply(parts, max, 1)), -1))
}
