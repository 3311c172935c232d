# Rows with words between their numbers, as a program's printf writes them:
#   Message size (B): 8, time (s): 0.000002        8 bytes took 2.0 us (4 MB/s)
# Lines that differ only in their numbers are a table, and the words are its header.

labelled_number <- function() {
  rate <- "[kmg]?i?(?:b|bytes?|bits?)(?:/s(?:ec)?|ps)"
  sprintf(
    "(?i)(?<![\\w.-])([0-9]++(?:[.,][0-9]+)*+(?:e[-+]?[0-9]+)?)(?:\\s*(%s|%s)(?!=))?(?![\\w/])",
    rate, ANY_UNIT
  )
}

labelled_table <- function(sheet, lines, at, form, above) {
  labels <- strsplit(paste0(form, " "), "\001", fixed = TRUE)[[1]]
  marked <- gsub(labelled_number(), "\001\\1\\2\001", lines[at], perl = TRUE)
  pieces <- do.call(rbind, strsplit(paste0(marked, " "), "\001", fixed = TRUE))
  cells <- pieces[, 2 * seq_along(labels[-1]), drop = FALSE]
  # Labels precede their numbers, unless the line ends as in "2.1 us min, 2.4 us avg".
  statistic <- paste(SPREAD_WORDS, BEST_TIMES[1], sep = "|")
  labels <- if (grepl(statistic, column_words(labels[length(labels)]), perl = TRUE)) {
    sub("[,;|:].*", "", labels[-1])
  } else {
    gsub("^.*[,;|]|[\"{:=]", "", labels[-length(labels)])
  }
  list(
    path = sheet$path, line = at, cells = cells, label = as_words(gsub("\001", "N", form)),
    names = trimws(paste(trimws(labels), sub("^.*[0-9]", "", cells[1, ]))),
    above = c(above, gsub("\001", "", form)),
    is_open = sheet$is_open && max(at) == length(sheet$lines)
  )
}

# Beside a header, units alone do not make a row labelled.
find_labelled_tables <- function(sheet, has_header) {
  # A spreadsheet may have put its separator in the place of every space.
  lines <- gsub("^.* .*(*SKIP)(*FAIL)|;|(?<![0-9]),|,(?![0-9])", " ", sheet$lines, perl = TRUE)
  at <- grep("^(?=.*[A-Za-z]{2}).*?[0-9][^0-9]++[0-9]", lines, perl = TRUE)
  forms <- gsub(labelled_number(), "\001", lines[at], perl = TRUE)
  forms <- gsub("\\s*\001\\s*", " \001 ", gsub("\\s+", " ", forms, perl = TRUE), perl = TRUE)
  groups <- split(at, factor(forms, unique(forms[duplicated(forms)])))
  groups <- groups[lengths(groups) >= FEWEST_TABLE_SIZES]
  words <- if (has_header) COLUMN_WORDS[["size"]] else "[a-z]|^ *$"
  groups <- groups[grepl(words, column_words(names(groups)), perl = TRUE)]
  require_few_runs(length(groups))
  titles <- setdiff(grep("[A-Za-z]", sheet$lines, perl = TRUE), unlist(groups))
  tables <- Map(function(at, form) {
    labelled_table(sheet, lines, at, form, lines[utils::tail(titles[titles < at[1]], 5)])
  }, unname(groups), names(groups))
  tables <- Filter(function(table) {
    roles <- column_roles(table$names)
    "size" %in% roles && any(c("time", "rate") %in% roles)
  }, tables)
  if (length(tables) == 1) tables[[1]]$label <- NULL
  tables
}
