# Finds the tables in a text, which may also hold titles, notes and a job's log.

MOST_RUNS <- 2000

require_few_runs <- function(count) {
  if (count > MOST_RUNS) refuse("the file holds more than the limit of %d runs", MOST_RUNS)
}

# What `srun --label`, `mpirun --tag-output`, a quoted mail or a dated log puts before each line.
LINE_LABEL <- paste0(
  "^\\s*(>[> ]*|[0-9]+: |\\[[^]]*\\](<std(out|err)>)?:?|",
  "[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9:.]+Z? )"
)

commonest <- function(values) unique(values)[which.max(tabulate(match(values, unique(values))))]

# A file's lines, and which of them are rows: those with two numbers that are no prose.
read_sheet <- function(path) {
  text <- read_text(path)
  lines <- sub(LINE_LABEL, "", plain_ascii(substr(text, 1, LONGEST_LINE)), perl = TRUE)
  separators <- line_separators(lines)
  cells <- split_cells(sub("^[\\s\"]*[#%].*", "", lines, perl = TRUE), separators)
  is_number <- matrix(grepl(NUMBER_CELL, cells, perl = TRUE), nrow(cells))
  numbers <- rowSums(is_number)
  widths <- rowSums(cells != "")
  leads <- rowSums(is_number[, seq_len(min(2, ncol(cells))), drop = FALSE]) == 2
  list(
    path = path, lines = lines, separators = separators, numbers = numbers, widths = widths,
    is_row = numbers >= 2 & (nzchar(separators) | leads | numbers >= widths / 2),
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
  line <- sub("^[\\s#%]+", "", line, perl = TRUE)
  if (nzchar(separator)) {
    return(split_cells(line, separator)[1, ])
  }
  qualifier <- "(?i)\\b(message|msg|avg|mean|min|max|tail|way|trip|round|one|p[0-9]+) "
  if (!grepl("^[[(]", line)) line <- gsub(" (?=[[(])", "_", line, perl = TRUE)
  joined <- gsub("\\s+(?=[[(])", "_", gsub(qualifier, "\\1_", line, perl = TRUE), perl = TRUE)
  splits <- c(strsplit(trimws(line), "\\s{2,}|\t"), strsplit(trimws(c(line, joined)), "\\s+"))
  c(splits[lengths(splits) == count], splits[3])[[1]]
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
  of_sizes <- paste0("^(?! *[0-9]).*", COLUMN_WORDS[["size"]])
  headers <- words[grepl(of_sizes, column_words(sheet$lines[words]), perl = TRUE)]
  parts <- unname(split(rows, findInterval(rows, headers)))
  require_few_runs(length(parts))
  Map(function(rows, before) {
    rows <- rows[sheet$numbers[rows] >= median(sheet$numbers[rows]) / 2]
    table <- sheet_rows(sheet, setdiff(with_damaged_rows(sheet, rows), headers))
    count <- max(which(colMeans(table$cells != "") > 0.5), 1)
    table$cells <- table$cells[, seq_len(count), drop = FALSE]
    table$above <- sheet$lines[words[words > before & words < table$line[1]]]
    table$names <- find_header(table$above, table$separator, count, wanted)
    table
  }, parts, utils::head(c(0, vapply(parts, max, 1)), -1))
}
