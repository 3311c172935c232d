# Benchmark suites print a title above each table. The tables look alike, so only the title tells
# what was timed. A suite has the pattern of its `title`, and `describe(title, lines)`, which gives
# the arguments of new_run(). Its `names` serve a table that has lost its header.

# The last number that `lines` have in the place of a # of `pattern`, or NA. A # before a letter is
# itself.
stated_number <- function(lines, pattern) {
  pattern <- sprintf("(?i)(?|%s)", gsub("#(?![a-z])", "([0-9]+)", pattern, perl = TRUE))
  found <- unlist(regmatches(lines, regexec(pattern, lines, perl = TRUE)))
  as.numeric(utils::tail(c(NA, found), 1))
}

osu_kind <- function(title, lines) {
  pattern <- "(?i)^OSU MPI(-CUDA|-ROCM|-OPENACC|-SYCL)? (%s)Latency Test$"
  is <- function(words) grepl(sprintf(pattern, words), title, perl = TRUE)
  if (grepl("(?i)^OSU MPI Latency Test$", title, perl = TRUE)) {
    list(name = "osu_latency")
  } else if (is("")) {
    list(name = title, caveat = finding("gpu_buffers", "doubt"))
  } else if (is("Multi |Multi-threaded |Multi-process ")) {
    list(name = title, caveat = finding("several_pairs", "doubt"))
  } else if (is("Persistent ")) {
    list(name = title, caveat = finding("other_calls", "doubt", calls = "persistent requests"))
  } else if (grepl("(?i)bandwidth|message rate", title, perl = TRUE)) {
    list(name = title, unfit = "streams")
  } else {
    list(name = title, unfit = "other_call")
  }
}

imb_kind <- function(title, lines) {
  name <- paste("IMB", title)
  if (!grepl("(?i)^(Multi-)?PingPong(SpecificSource|AnySource)?$", title, perl = TRUE)) {
    list(name = name, unfit = "exchange")
  } else if (any(grepl("(?i)#bytes", lines, perl = TRUE))) {
    # Other programs borrow the title, but not the header.
    is_multiple <- grepl("(?i)^Multi-", title, perl = TRUE)
    list(name = name, caveat = if (is_multiple) finding("several_pairs", "doubt"))
  }
}

SUITES <- list(
  OSU = list(
    title = "(?i)^[\\s#\"|*]*(OSU\\s.*?\\b(Test|Benchmark))\\b.*", describe = osu_kind,
    names = c("Size", "Latency (us)")
  ),
  IMB = list(
    title = "(?i)^[\\s\"|]*#\\s*Benchmarking\\s+([\\w-]+)[\\s\",;|]*$", describe = imb_kind
  )
)

# Each title's suite, text and lines.
find_sections <- function(sheet) {
  starts <- lapply(SUITES, function(suite) grep(suite$title, sheet$lines, perl = TRUE))
  require_few_runs(sum(lengths(starts)))
  ends <- grep("All processes entering MPI_Finalize", sheet$lines, fixed = TRUE)
  ends <- sort(c(unlist(starts), ends, length(sheet$lines) + 1))
  unname(Map(function(suite, start) {
    title <- sub(SUITES[[suite]]$title, "\\1", sheet$lines[start], perl = TRUE)
    at <- start:(ends[ends > start][1] - 1)
    list(suite = suite, title = excerpt(gsub("\\s+", " ", title)), at = at)
  }, rep(names(starts), lengths(starts)), unlist(starts)))
}

# A log may interrupt the table. Another header starts a table that has lost its title.
section_table <- function(sheet, section) {
  tables <- find_tables(sheet, section$at)
  names <- lapply(tables, function(table) table$names[nzchar(table$names)])
  own <- Find(length, names) %||% SUITES[[section$suite]]$names
  is_own <- cumsum(lengths(names) > 0 & !vapply(names, identical, TRUE, own)) == 0
  if (any(is_own)) {
    table <- sheet_rows(sheet, unique(unlist(lapply(tables[is_own], `[[`, "line"))))
    c(table, list(names = utils::head(own, ncol(table$cells))))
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
      split_at_restarts(run)
    },
    smpizoo_error = function(failure) list(unreadable_run(run$name, run$line, failure, sheet$path))
  )
}

find_suite_runs <- function(sheet) {
  unlist(lapply(find_sections(sheet), read_section, sheet), recursive = FALSE)
}
