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

plain_trips <- function(name, options, path) {
  words <- column_words(name)
  is_one_way <- grepl("\\b(one ?way|half)\\b|/ ?2\\b", words)
  if (is_one_way && isTRUE(options$round_trip)) {
    refuse_usage("--round-trip contradicts the column '%s' of %s", excerpt(name), path)
  }
  1 + (isTRUE(options$round_trip) || !is_one_way && grepl("\\b(rtt|round ?trip)\\b", words))
}

# A rate beside the times is a second witness of the units.
require_matching_rate <- function(rows, names, cells, path) {
  pattern <- "^.*\\b([kmg])i?(b|bytes?|bits?)(/s|ps| per s).*$"
  column <- grep(pattern, column_words(names))[1]
  if (is.na(column)) {
    return()
  }
  prefix <- match(sub(pattern, "\\1", column_words(names[column])), c("k", "m", "g"))
  rate <- parse_numbers(cells[, column]) * 1000^prefix
  ratio <- median((rows$size_bytes / rows$time_s / rate)[rate > 0], na.rm = TRUE)
  # Bits or bytes, and one trip or two, are too often mislabelled to tell.
  if (isTRUE(ratio > 30 || ratio < 1 / 30)) {
    refuse(
      "%s: a unit is wrong, since size / time is %s times the column '%s'", path,
      three_digits(ratio), excerpt(names[column])
    )
  }
}

# A column of a few words, such as a library or an operation, labels runs of their own.
run_labels <- function(cells, size_bytes) {
  is_label <- apply(cells, 2, function(column) {
    words <- unique(column)
    length(words) <= length(column) / FEWEST_TABLE_SIZES && !any(grepl(NUMBER_CELL, words)) &&
      min(tapply(size_bytes, column, data.table::uniqueN)) >= FEWEST_TABLE_SIZES
  })
  if (any(is_label)) do.call(paste, as.data.frame(cells)[is_label]) else character(nrow(cells))
}

plain_run <- function(rows, label, context, reading) {
  run <- new_run(trimws(paste("table", excerpt(label))), rows$line[1], rows, reading)
  words <- column_words(c(label, context))
  other <- regmatches(words, regexpr(OTHER_OPERATIONS, words, perl = TRUE))
  if (length(other) && !any(grepl("ping ?pong|osu latency", words))) {
    run$unfit <- c("names_other", other[1])
  }
  descents <- sum(diff(rows$size_bytes) < 0, na.rm = TRUE)
  is_in_order <- descents * FEWEST_TABLE_SIZES < sum(diff(rows$size_bytes) > 0, na.rm = TRUE)
  if (is_in_order && descents < MOST_RUNS) split_at_restarts(run) else list(run)
}

read_plain_table <- function(table, options) {
  cells <- table$cells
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
  require_units(units, names[columns], cells[, columns, drop = FALSE], path)
  trips <- plain_trips(names[columns[2]], options, path)
  size_unit <- if (is.na(units[["size"]])) "B" else units[["size"]]
  rows <- table_rows(table, columns, size_unit, units[["time"]])
  rows$time_s <- rows$time_s / trips
  require_matching_rate(rows, names, cells, path)
  reading <- new_reading(units[["time"]], units[["size"]], trips)
  labels <- run_labels(cells, rows$size_bytes)
  require_few_runs(data.table::uniqueN(labels))
  parts <- split(rows, factor(labels, unique(labels)))
  context <- utils::tail(table$above, 4)
  runs <- Map(plain_run, parts, names(parts), MoreArgs = list(context, reading))
  unlist(unname(runs), recursive = FALSE)
}

# A table that cannot be read is left out, unless none can.
find_plain_runs <- function(sheet, options) {
  if (sum(sheet$is_row) < 2) {
    return(NULL)
  }
  tables <- find_tables(sheet, wanted = options$columns)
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
