# A plain table of sizes and times, with its units in its header, in its cells or in options.

NUMBER_CELL <- "^\\s*([-+]?[0-9.][0-9., ]*?([eE][-+]?[0-9]+)?)\\s*([A-Za-z]*)\\s*$"

# Lines with two numbers, or with one if they continue a table.
plain_row_lines <- function(lines) {
  number <- sprintf(
    "(?i)(?<![^\\s\",;|])[-+]?[0-9][0-9.]*(e[-+]?[0-9]+)?(%s)?(?![^\\s\",;|])", ANY_UNIT
  )
  is_comment <- grepl("^\\s*[#%]", lines, perl = TRUE)
  has_two <- !is_comment & grepl(paste0(number, ".*?[\\s,;|]\"?", number), lines, perl = TRUE)
  separator <- find_separator(lines[has_two])
  if (separator == " ") has_two <- has_two & starts_with_number(lines)
  at <- which(has_two)
  cells <- split_cells(lines[at], separator)
  numbers <- rowSums(matrix(grepl(NUMBER_CELL, cells, perl = TRUE), nrow(cells)))
  at <- at[numbers >= max(median(numbers) / 2, 2)]
  is_damaged <- !is_comment & grepl(number, lines, perl = TRUE) &
    (starts_with_number(lines) & seq_along(lines) %in% c(at - 1, at + 1) |
      seq_along(lines) %in% intersect(at - 1, at + 1))
  list(at = sort(union(at, which(is_damaged))), separator = separator)
}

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

# A column in bytes or seconds. A cell's own unit comes before the column's.
read_quantity <- function(cells, quantity, unit, mark) {
  word <- character(length(cells))
  has_word <- grepl("[A-Za-z]\\s*$", cells, perl = TRUE) & grepl(NUMBER_CELL, cells, perl = TRUE)
  word[has_word] <- sub(NUMBER_CELL, "\\3", cells[has_word], perl = TRUE)
  cells[has_word] <- sub(NUMBER_CELL, "\\1", cells[has_word], perl = TRUE)
  scale <- unit_scale(ifelse(has_word, unit_named(word, quantity), unit))
  values <- parse_numbers(cells, mark) * scale
  # A fraction of a kilobyte was rounded; a fraction of a byte is a mistake.
  ifelse(scale > 1, round(values), values)
}

# Times such as 1,234 may be either; a decimal point is the default only where commas separate.
plain_decimal_mark <- function(cells, at, path) {
  mark <- decimal_mark(cells)
  doubtful <- grep(",", cells[, 2], fixed = TRUE)
  if (is.na(mark) && length(doubtful) %in% seq_len(nrow(cells)) && !any(grepl(",", cells[, 1]))) {
    refuse(
      "%s, line %d: the comma of '%s' may mark decimals or thousands. Write a decimal point", path,
      at[doubtful[1]], excerpt(cells[doubtful[1], 2])
    )
  }
  if (is.na(mark)) "." else mark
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
  rate <- parse_columns(cells[, column, drop = FALSE])[, 1] * 1000^prefix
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
  run <- new_run(trimws(paste("table", excerpt(label))), rows$line[1], rows, reading = reading)
  words <- column_words(c(label, context))
  other <- regmatches(words, regexpr(OTHER_OPERATIONS, words, perl = TRUE))
  if (length(other) && !any(grepl("ping ?pong|osu latency", words))) {
    run$unfit <- sprintf("it speaks of %s, not of a message and its answer", other[1])
  }
  descents <- sum(diff(rows$size_bytes) < 0, na.rm = TRUE)
  is_in_order <- descents * FEWEST_TABLE_SIZES < sum(diff(rows$size_bytes) > 0, na.rm = TRUE)
  if (is_in_order && descents < MOST_RUNS) split_at_restarts(run) else list(run)
}

read_plain_table <- function(lines, at, above, separator, path, options) {
  cells <- split_cells(lines[at], separator)
  cells <- cells[, seq_len(max(which(colMeans(cells != "") > 0.5), 1)), drop = FALSE]
  names <- find_header(above, separator, ncol(cells), options$columns) %||% character(ncol(cells))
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
  pair <- cells[, columns, drop = FALSE]
  require_units(units, names[columns], pair, path)
  trips <- plain_trips(names[columns[2]], options, path)
  mark <- plain_decimal_mark(pair, at, path)
  size_unit <- if (is.na(units[["size"]])) "B" else units[["size"]]
  sizes <- read_quantity(pair[, 1], "size", size_unit, mark)
  rows <- data.frame(
    line = at, size_bytes = sizes,
    time_s = read_quantity(pair[, 2], "time", units[["time"]], mark) / trips
  )
  rows$time_s[is_cut_short(pair[, 2], at, lines)] <- NA
  require_matching_rate(rows, names, cells, path)
  reading <- sprintf(
    "sizes in %s, and %s in %s", if (is.na(units[["size"]])) "bytes (assumed)" else size_unit,
    c("one-way times", "round trips")[trips],
    if (is.na(units[["time"]])) "each cell's unit" else units[["time"]]
  )
  labels <- run_labels(cells, sizes)
  require_few_runs(data.table::uniqueN(labels))
  parts <- split(rows, factor(labels, unique(labels)))
  runs <- Map(plain_run, parts, names(parts), MoreArgs = list(utils::tail(above, 4), reading))
  unlist(unname(runs), recursive = FALSE)
}

# Each header starts a table. One that cannot be read is left out, unless none can.
find_plain_runs <- function(lines, path, options) {
  layout <- plain_row_lines(lines)
  at <- layout$at
  if (length(at) < 2) {
    refuse(
      "%s holds no table of sizes and times, and no output of a known tool (%s)", path,
      paste(names(import_formats()), collapse = ", ")
    )
  }
  gaps <- which(c(TRUE, diff(at) > 1))
  require_few_runs(length(gaps))
  above <- lapply(gaps, function(row) {
    between <- lines[seq_len(at[row] - 1 - c(0, at)[row]) + c(0, at)[row]]
    utils::tail(between[grepl("[A-Za-z]", between)], 10)
  })
  starts <- gaps == 1 | vapply(above, function(text) {
    any(grepl(COLUMN_WORDS[["size"]], column_words(text), perl = TRUE))
  }, TRUE)
  tables <- split(at, findInterval(seq_along(at), gaps[starts]))
  results <- Map(function(at, above) {
    tryCatch(
      read_plain_table(lines, at, above, layout$separator, path, options),
      smpizoo_error = identity
    )
  }, tables, above[starts])
  failed <- vapply(results, inherits, TRUE, "condition")
  if (all(failed)) stop(results[[which.max(lengths(tables))]])
  results[failed] <- Map(function(at, failure) {
    list(new_run("table", at[1], unfit = sub(path, "it", conditionMessage(failure), fixed = TRUE)))
  }, tables[failed], results[failed])
  unlist(unname(results), recursive = FALSE)
}
