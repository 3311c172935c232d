# NetPIPE's np.out has no header. It is known by its rate column, which must follow from the size
# and the time; that also proves the units. What NetPIPE prints on the terminal is read as well.

# Version 3: bytes, 2^20 bit/s, seconds. Version 5: bytes, three rates in Gbit/s, microseconds.
NETPIPE_FILES <- list(
  list(name = "NetPIPE 3", columns = 3, time_unit = "s", bits_per_s = 2^20, steps = c(1e-6, 1e-8)),
  list(name = "NetPIPE 5", columns = 5, time_unit = "us", bits_per_s = 1e9, steps = c(1e-3, 1e-2))
)

NETPIPE_PROGRESS <- paste0(
  "(?i)^\\s*(?:[0-9]+:)?\\s*([0-9.]+)\\s*(bytes|[KMG]?B)\\s+[0-9]+ times -->",
  "(?:.* in\\s+([0-9.]+)\\s*([num]?secs?)\\b)?.*"
)

NETPIPE_OTHER_MODES <- paste(
  "Streaming (data )?in one direction", "both directions simultaneously", "Bidirectional mode",
  sep = "|"
)

# With both directions at once, NetPIPE writes twice the size, so its neighbours at 3 bytes from
# each round size lie at 6.
netpipe_runs <- function(run) {
  lapply(split_at_restarts(run), function(run) {
    gaps <- diff(run$rows$size_bytes)
    if (sum(gaps %in% 6) > length(gaps) / 3 && !any(gaps %in% 3)) {
      run$unfit <- "both_ways"
    }
    run
  })
}

# How many times the stated rate exceeds size / time, at least and at most, given the rounding.
netpipe_rate_ratios <- function(numbers, version) {
  rate <- numbers[, 2] + outer(rep(1, nrow(numbers)), c(-1, 1) * version$steps[1])
  time <- numbers[, version$columns] + outer(rep(1, nrow(numbers)), c(-1, 1) * version$steps[2])
  rate * version$bits_per_s * time * unit_scale(version$time_unit) / (8 * numbers[, 1])
}

read_netpipe_file <- function(version, table) {
  cells <- table$cells
  is_row <- rowSums(cells != "") == version$columns
  if (sum(is_row) < 2) {
    return(NULL)
  }
  numbers <- parse_numbers(cells[, seq_len(version$columns), drop = FALSE])
  ratios <- netpipe_rate_ratios(numbers, version)
  pairs <- if (version$columns == 5) {
    max(round(median(ratios[is_row, ], TRUE)), 1, na.rm = TRUE)
  } else {
    1
  }
  agrees <- (is_row & ratios[, 1] < 1.01 * pairs & ratios[, 2] > 0.94 * pairs) %in% TRUE
  if (sum(agrees) < 2 || sum(agrees & ratios[, 2] < 1.2 * pairs) < sum(is_row) / 2 || pairs > 512) {
    return(NULL)
  }
  time_s <- numbers[, version$columns] * unit_scale(version$time_unit)
  # Version 3 rounds times to 10 ns, which is coarse inside a node; its rate has the other digits.
  exact_s <- 8 * numbers[, 1] / (numbers[, 2] * version$bits_per_s)
  time_s <- ifelse(version$columns == 3 & abs(exact_s - time_s) <= 5e-9, exact_s, time_s)
  if (table$is_open && is_cut_short(cells[, version$columns])) agrees[length(agrees)] <- FALSE
  time_s[!agrees] <- NA
  rows <- without_strays(data.frame(line = table$line, size_bytes = numbers[, 1], time_s))
  netpipe_runs(new_run(
    version$name, rows$line[1], rows,
    new_reading(version$time_unit, best_trial = version$columns == 3),
    caveat = if (pairs > 1) finding("several_pairs", "doubt", pairs = pairs)
  ))
}

read_netpipe_progress <- function(lines) {
  at <- grep("(?i)times -->", lines, perl = TRUE)
  at <- at[grepl(NETPIPE_PROGRESS, lines[at], perl = TRUE)]
  if (!length(at)) {
    return(NULL)
  }
  field <- function(number) sub(NETPIPE_PROGRESS, paste0("\\", number), lines[at], perl = TRUE)
  rows <- data.frame(
    line = at,
    size_bytes = round(parse_numbers(field(1), ".") * unit_scale(unit_named(field(2), "size"))),
    time_s = parse_numbers(field(3), ".") * unit_scale(unit_named(field(4), "time"))
  )
  notices <- grep(NETPIPE_OTHER_MODES, lines, ignore.case = TRUE)
  lapply(netpipe_runs(new_run("NetPIPE", at[1], rows)), function(run) {
    if (any(notices < run$line & notices > max(at[at < run$line], 0))) {
      run$unfit <- "other_mode"
    }
    run
  })
}

find_netpipe_runs <- function(sheet) {
  # The tables of other tools may share the file, and have other numbers of columns.
  at <- which(sheet$numbers >= 3 & !grepl("[A-DF-Za-df-z]", sheet$lines, perl = TRUE))
  files <- if (length(at)) lapply(NETPIPE_FILES, read_netpipe_file, sheet_rows(sheet, at))
  # A log that holds both has each run twice, and np.out has more digits.
  unlist(files, recursive = FALSE) %||% read_netpipe_progress(sheet$lines)
}
