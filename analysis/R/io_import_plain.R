# A plain table of sizes and times, with its units in its header, in its cells or in options.

# The unit of a column, from its name or from an option, which must then agree.
stated_unit <- function(name, quantity, options, path) {
  named <- column_unit(name, quantity)
  given <- options[[paste0(quantity, "_unit")]]
  if (!is.null(given) && !named %in% c(NA, given)) {
    refuse_usage(
      "--%s-unit says %s, but the column '%s' of %s says %s", quantity, given, excerpt(name), path,
      named
    )
  }
  given %||% named
}

require_units <- function(units, names, cells, path) {
  has_words <- mean(grepl("[a-z]\\s*$", tolower(cells[, 2]))) > 0.5
  if (is.na(units[["time"]]) && !has_words) {
    refuse(
      "%s does not give the unit of its times%s: add it to the header, as in 'time (us)', or %s",
      path, if (nzchar(names[2])) sprintf(" (column '%s')", excerpt(names[2])) else "",
      sprintf("pass --time-unit with one of %s", unit_names("time"))
    )
  }
  if (grepl("\\b[kmg]?(bit|word|double|int|float|element)s?\\b", column_words(names[1]))) {
    refuse("%s: the column '%s' must hold bytes, or multiples of them", path, excerpt(names[1]))
  }
}

# A unit of time that a title gives, as in "times in microseconds", or NA.
titled_unit <- function(table) {
  pattern <- sprintf("(?i)(?:\\bin |[[(])\\K(%s)\\b(?!/)", ANY_UNIT)
  titles <- as_words(utils::tail(table$above, 6))
  if (any(nzchar(table$names))) titles <- utils::head(titles, -1)
  units <- unit_named(unlist(regmatches(titles, gregexpr(pattern, titles, perl = TRUE))), "time")
  units <- unique(units[!is.na(units)])
  if (length(units) == 1) units else NA
}

# Rows in order of size start a new run where the size falls. Shuffled ones are one run.
ordered_runs <- function(run) {
  steps <- diff(run$rows$size_bytes)
  descents <- sum(steps < 0, na.rm = TRUE)
  is_in_order <- descents * FEWEST_TABLE_SIZES < sum(steps > 0, na.rm = TRUE)
  if (is_in_order && descents < MOST_RUNS) split_at_restarts(run) else list(run)
}

plain_runs <- function(table, columns, rows, reading, trips) {
  groups <- group_rows(table, columns, rows)
  labels <- vapply(groups, `[[`, "", "label")
  has_pingpong <- length(speaks_of(PINGPONG_WORDS, labels)) > 0
  is_call <- grepl(SINGLE_CALLS, column_words(labels), perl = TRUE) &
    !grepl(PINGPONG_WORDS, column_words(labels))
  if (any(is_call) && !all(is_call) && is.na(trips$count)) {
    refuse(
      "%s times several operations (%s), and does not say what a ping-pong's time is: pass %s",
      table$path, list_some(excerpt(labels)), "--round-trip or --one-way"
    )
  }
  unlist(recursive = FALSE, lapply(groups, function(group) {
    label <- trimws(paste(c(table$label, group$label), collapse = " "))
    run <- new_run(
      trimws(paste("table", excerpt(label))), group$rows$line[1], group$rows, reading,
      unfit = other_subject(group, table, table$names[columns[2]], has_pingpong),
      caveat = crowd_caveat(group, table), label = label, findings = trips$findings
    )
    ordered_runs(run)
  }))
}

# Its test Send_Recv is a ping-pong, and it times both ways.
is_reprompi <- function(table) {
  "test" %in% table$names && "Send_Recv" %in% table$cells &&
    ("nrep" %in% table$names || any(grepl("^#(MPI calls|@)", table$above)))
}

read_plain_table <- function(table, options) {
  names <- table$names
  path <- table$path
  if (all(names(ZOO_COLUMNS) %in% names)) {
    refuse("%s is one table of a campaign: name its folder", path)
  }
  columns <- if (is.null(options$columns)) {
    choose_columns(names, path)
  } else {
    named_columns(options$columns, names, path)
  }
  units <- c(
    size = stated_unit(names[columns[1]], "size", options, path),
    time = stated_unit(names[columns[2]], "time", options, path)
  )
  if (is.na(units[["time"]])) units[["time"]] <- titled_unit(table)
  require_units(units, names[columns], table$cells[, columns, drop = FALSE], path)
  size_unit <- if (is.na(units[["size"]])) "B" else units[["size"]]
  rows <- table_rows(table, columns, size_unit, units[["time"]])
  # A spreadsheet's last row may sum up the others.
  if (any(tolower(table$cells[nrow(rows), ]) %in% c("total", "sum"))) rows$time_s[nrow(rows)] <- NA
  time_name <- names[columns[2]]
  if (is_reprompi(table)) {
    table$cells[table$cells == "Send_Recv"] <- "pingpong"
    time_name <- paste(time_name, "(ReproMPI's round trip)")
  }
  trips <- table_trips(table, time_name, rows, options)
  reading <- new_reading(units[["time"]], units[["size"]], max(trips$count, 1, na.rm = TRUE))
  rows$time_s <- rows$time_s / reading$trips
  plain_runs(table, columns, rows, reading, trips)
}

# A table that cannot be read is left out, unless none can.
find_plain_runs <- function(sheet, options) {
  tables <- if (sum(sheet$is_row) > 1) find_tables(sheet, wanted = options$columns)
  has_header <- any(vapply(tables, function(table) all(nzchar(table$names)), TRUE))
  labelled <- find_labelled_tables(sheet, has_header)
  if (length(labelled)) tables <- labelled
  if (!length(tables)) {
    return(NULL)
  }
  results <- lapply(tables, function(table) {
    tryCatch(read_plain_table(table, options), smpizoo_error = identity)
  })
  failed <- vapply(results, inherits, TRUE, "condition")
  if (all(failed)) stop(results[[which.max(lengths(lapply(tables, `[[`, "line")))]])
  results[failed] <- Map(function(table, failure) {
    list(unreadable_run("table", table$line[1], failure, sheet$path))
  }, tables[failed], results[failed])
  unlist(results, recursive = FALSE)
}

# Whether the times of a plain table are one way or round trips. The witnesses, by rank: an option
# or the column's name, a title, and a rate beside the times.

RATE_UNIT <- "(?i)\\b([kmg]?)i?(b|bytes?|bits?)(?:/s|ps| per s)\\w*"

# A rate may count in powers of 1024, and may be a mean of rates.
RATE_TOLERANCE <- 1.25

# 1, 2 or NA. "1000 round trips" only counts the repetitions.
named_trips <- function(text) {
  words <- column_words(text)
  if (any(grepl("\\b(one ?way|half|halved)\\b|/ ?2\\b|divided by (2|two)", words))) {
    return(1)
  }
  pattern <- "(?<![0-9] )\\b(rtt|round ?trips|two way|icmp)\\b|\\bround ?trip\\b"
  if (any(grepl(pattern, words, perl = TRUE))) 2 else NA
}

# How many times the table's rate is size / time, or NA without a rate.
rate_factor <- function(table, rows) {
  is_rate <- column_roles(table$names) == "rate" & !grepl("(?i)msg|messag|xfer", table$names)
  column <- which(is_rate)[1]
  if (is.na(column)) {
    return(NA)
  }
  rate <- parse_numbers(sub("\\s*[A-Za-z/]+$", "", table$cells[, column]))
  is_telling <- rate > 0 & rows$size_bytes >= median(rows$size_bytes, na.rm = TRUE)
  factor <- median((rate * rows$time_s / rows$size_bytes)[is_telling], na.rm = TRUE)
  name <- chartr("_", " ", table$names[column])
  unit <- regmatches(name, regexec(RATE_UNIT, name, perl = TRUE))[[1]]
  if (!length(unit)) {
    return(as_bytes(factor / 1000^round(log(factor / 4, 1000))))
  }
  factor <- factor * 1000^match(tolower(unit[2]), c("k", "m", "g"), 0)
  if (isTRUE(factor > 30 || factor < 1 / 30)) {
    refuse(
      "%s: a unit is wrong, since size / time is %s times the column '%s'", table$path,
      three_digits(1 / factor), excerpt(table$names[column])
    )
  }
  if (grepl("B/s|Bps|(?i:byte)", unit[1], perl = TRUE)) factor else as_bytes(factor)
}

# Where the letters do not tell bits from bytes, the numbers do.
as_bytes <- function(factor) if (isTRUE(factor > 6)) factor / 8 else factor

stated_trips <- function(name, options, path) {
  named <- named_trips(name)
  given <- c(if (isTRUE(options$one_way)) 1, if (isTRUE(options$round_trip)) 2, named)[1]
  if (isTRUE(given != named)) {
    refuse_usage(
      "--%s contradicts the column '%s' of %s", c("one-way", "round-trip")[given], excerpt(name),
      path
    )
  }
  given
}

# The `count` of trips in a time, or NA if nothing tells, and the `findings` about it.
table_trips <- function(table, name, rows, options) {
  factor <- rate_factor(table, rows)
  is_near <- function(value) isTRUE(abs(log(factor / value)) < log(RATE_TOLERANCE))
  witnesses <- c(
    stated = stated_trips(name, options, table$path),
    title = named_trips(utils::tail(table$above, 6)), rate = if (is_near(2)) 2
  )
  first <- witnesses[!is.na(witnesses)][1]
  count <- unname(first)
  # Many divide the size by the round trip, so a factor of 1 proves nothing.
  agrees <- is.na(factor) || is_near(1) || is_near(2) && count == 2
  list(count = count, findings = c(
    if (count %in% 2 && names(first) != "stated") {
      finding("round_trips_inferred", "doubt", witness = names(first))
    },
    if (!agrees) finding("rate_disagrees", "doubt", factor = factor)
  ))
}
