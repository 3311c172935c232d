# Benchmark suites print a title above each table. The tables look alike, so only the title tells
# what was timed. A suite has the pattern of its `title`, and `describe(title, lines)`, which gives
# the arguments of new_run(). Its `names(header, cells)` serve where a table has no header.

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
    list(name = title, caveat = other_calls("persistent requests"))
  } else if (grepl("(?i)bandwidth|message rate", title, perl = TRUE)) {
    list(name = title, unfit = "streams")
  } else {
    list(name = title, unfit = "other_call")
  }
}

imb_kind <- function(title, lines) {
  name <- paste("IMB", title)
  # IMB-P2P has the same title, and pairs up all its processes.
  pairs <- max(
    stated_number(lines, "# groups of"), stated_number(lines, "#processes\\W+#") %/% 2, 1,
    na.rm = TRUE
  )
  if (!grepl("(?i)^(Multi-)?PingPong(SpecificSource|AnySource)?$", title, perl = TRUE)) {
    list(name = name, unfit = "exchange")
  } else if (any(grepl("(?i)#bytes", lines, perl = TRUE))) {
    # Other programs borrow the title, but not the header.
    are_several <- pairs > 1 || grepl("(?i)^Multi-", title, perl = TRUE)
    list(
      name = name,
      caveat = if (are_several) finding("several_pairs", "doubt", pairs = if (pairs > 1) pairs)
    )
  }
}

other_calls <- function(calls) finding("other_calls", "doubt", calls = calls)

# perftest halves the round trip of a write or a send, but a read cannot be halved.
perftest_kind <- function(title, lines) {
  is <- function(pattern) grepl(pattern, title, ignore.case = TRUE)
  unfit <- if (is("BW Test")) "streams" else if (is("Read|Atomic")) "fetches"
  list(name = paste("perftest's", title), unfit = unfit, caveat = other_calls("InfiniBand verbs"))
}

# libfabric's tests of bandwidth print the same table, but send each size once in an iteration.
libfabric_kind <- function(title, lines) {
  row <- grep("^\\W*[0-9]", lines, value = TRUE, perl = TRUE)[1]
  values <- if (!is.na(row)) read_quantity(split_cells(row)[1, ], "size", "B", ".")
  streams <- grepl("(?i)iters", title, perl = TRUE) && isTRUE(values[3] < 1.5 * prod(values[1:2]))
  list(
    name = "libfabric's test", unfit = if (streams) "streams",
    caveat = other_calls("libfabric's calls")
  )
}

skampi_kind <- function(title, lines) {
  is <- function(pattern) grepl(pattern, title, ignore.case = TRUE)
  list(
    name = paste("SKaMPI", title), reading = new_reading(trips = 2),
    unfit = if (!is("ping.?pong") || is("sendrecv")) "other_call",
    caveat = if (!is("ping.?pong(.send.recv)?($|-)")) other_calls(paste("the calls of", title))
  )
}

# After the values of its loops, as in "count= 256", SKaMPI writes the bytes and the time.
skampi_names <- function(header, cells) {
  loops <- max(which(endsWith(cells[1, ], "=")) + 1, grep("=", cells[1, ], fixed = TRUE), 0)
  c(character(loops), "bytes", "time (us)")
}

SUITES <- list(
  OSU = list(
    title = "^[\\s#*]*(OSU\\s.*?\\b(Test|Benchmark))\\b.*", describe = osu_kind,
    names = function(header, cells) header %||% c("Size", "Latency (us)")
  ),
  IMB = list(title = "^#\\s*Benchmarking ([\\w-]+)$", describe = imb_kind),
  perftest = list(
    title = "^\\W*((RDMA_\\w+|Send|Atomic)[\\w ]* (Latency|BW) Test)\\W*$", describe = perftest_kind
  ),
  libfabric = list(
    title = "^\\W*(bytes\\W+(sent|iters))\\W.*usec/xfer.*", describe = libfabric_kind
  ),
  SKaMPI = list(
    title = "^begin result (.+)", describe = skampi_kind, names = skampi_names
  )
)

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
