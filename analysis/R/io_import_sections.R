# The table under each title of a benchmark suite, which may lie in a job's log.

# Each title's suite, text and lines.
find_sections <- function(sheet) {
  patterns <- lapply(SUITES, function(suite) paste0("(?i)", suite$title))
  starts <- lapply(patterns, grep, sheet$words, perl = TRUE)
  require_few_runs(sum(lengths(starts)))
  ends <- grep("(?i)All processes entering MPI_Finalize", sheet$words, perl = TRUE)
  ends <- sort(c(unlist(starts), ends, length(sheet$lines) + 1))
  unname(Map(function(suite, start) {
    title <- sub(patterns[[suite]], "\\1", sheet$words[start], perl = TRUE)
    at <- start:(ends[ends > start][1] - 1)
    list(suite = suite, title = excerpt(title), at = at)
  }, rep(names(starts), lengths(starts)), unlist(starts)))
}

# A log may interrupt the table. Another header starts a table that has lost its title.
section_table <- function(sheet, section) {
  tables <- find_tables(sheet, section$at)
  headers <- lapply(tables, function(table) if (any(nzchar(table$names))) table$names)
  header <- Find(length, headers)
  is_other <- vapply(headers, function(names) !all(names %in% c(header, "")), TRUE)
  if (length(tables)) {
    table <- sheet_rows(sheet, unique(unlist(lapply(tables[cumsum(is_other) == 0], `[[`, "line"))))
    named <- SUITES[[section$suite]]$names %||% function(header, cells) header
    c(table, list(names = utils::head(named(header, table$cells), ncol(table$cells))))
  }
}

# The suites double their sizes, which tells a row from a line of a log that has two numbers.
suite_rows <- function(table, columns, time_unit = column_unit(table$names[columns[2]], "time")) {
  rows <- table_rows(table, columns, "B", if (is.na(time_unit)) "us" else time_unit)
  has_failed <- rowSums(tolower(table$cells) == "fail") > 0
  rows$time_s[has_failed | table$widths != commonest(table$widths[is_usable_row(rows)])] <- NA
  sizes <- rows$size_bytes
  doubles <- sizes %in% c(0, 2^(0:40)) | (sizes == 2 * c(NA, sizes[-length(sizes)])) %in% TRUE
  is_unbroken <- rows$line - seq_along(sizes) == rows$line[1] - 1 & is_usable_row(rows)
  is_first <- seq_along(sizes) == 1
  without_strays(rows[doubles | is_unbroken & (mean(doubles[is_unbroken]) < 0.8 | is_first), ])
}

read_section <- function(section, sheet) {
  kind <- SUITES[[section$suite]]$describe(section$title, sheet$lines[section$at])
  if (is.null(kind)) {
    return(NULL)
  }
  run <- do.call(new_run, c(kind, line = section$at[1]))
  if (!is.null(run$unfit)) {
    return(list(run))
  }
  tryCatch(
    {
      table <- section_table(sheet, section)
      if (!is.null(table)) run$rows <- suite_rows(table, choose_columns(table$names, sheet$path))
      run$rows$time_s <- run$rows$time_s / run$reading$trips
      split_at_restarts(run)
    },
    smpizoo_error = function(failure) list(unreadable_run(run$name, run$line, failure, sheet$path))
  )
}

find_suite_runs <- function(sheet) {
  unlist(lapply(find_sections(sheet), read_section, sheet), recursive = FALSE)
}
