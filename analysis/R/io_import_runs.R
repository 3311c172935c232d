# A run is one pass of a benchmark over its sizes, as found in a text file.

MOST_RUNS <- 2000

# `rows` has line, size_bytes and time_s (one way), with NA in what could not be read. `unfit` says
# why a run is no ping-pong. A run with a `caveat` serves only where there is no plain ping-pong.
new_run <- function(name, line, rows = no_rows(), time_unit = "us", unfit = NULL, caveat = NULL,
                    reading = NULL) {
  list(
    name = name, line = as.numeric(line), rows = rows, time_unit = time_unit, unfit = unfit,
    caveat = caveat, reading = reading %||% sprintf("bytes, and one-way times in %s", time_unit)
  )
}

no_rows <- function() data.frame(line = integer(), size_bytes = numeric(), time_s = numeric())

SEVERAL_PAIRS <- "several pairs ran at once, so the times may include their contention"

is_usable_row <- function(rows) {
  (rows$size_bytes >= 0 & rows$size_bytes == floor(rows$size_bytes) & rows$time_s > 0) %in% TRUE
}

# Tools go through their sizes upwards, so a smaller size starts the next run.
split_at_restarts <- function(run) {
  sizes <- replace(run$rows$size_bytes, !is_usable_row(run$rows), NA)
  sizes <- data.table::nafill(sizes, "locf")
  part <- cumsum(c(FALSE, diff(sizes) < 0) %in% TRUE)
  if (!length(sizes) || max(part) == 0) {
    return(list(run))
  }
  require_few_runs(max(part))
  lapply(unname(split(run$rows, part)), function(rows) {
    if (rows$line[1] > run$rows$line[1]) run$line <- as.numeric(rows$line[1])
    run$rows <- rows
    run
  })
}

require_few_runs <- function(count) {
  if (count > MOST_RUNS) refuse("the file holds more than the limit of %d runs", MOST_RUNS)
}

# The line numbers from each of `titles` to the next of `ends`.
sections_of <- function(lines, titles, ends) {
  require_few_runs(length(titles))
  ends <- c(sort(unique(c(titles, ends))), length(lines) + 1)
  Map(seq, titles, ends[match(titles, ends) + 1] - 1)
}

# The rows of a tool's table among the lines `at`, which may also hold a job's log. The tools double
# their sizes, which tells a row that follows an interruption from a log line of two numbers.
tool_rows <- function(lines, at, size_column, time_column) {
  at <- at[starts_with_number(lines[at])]
  cells <- split_cells(lines[at], find_separator(utils::head(lines[at], 10)))
  if (!length(at) || ncol(cells) < time_column) {
    return(no_rows())
  }
  numbers <- parse_columns(cells[, c(size_column, time_column), drop = FALSE])
  rows <- data.frame(line = at, size_bytes = numbers[, 1], time_s = numbers[, 2] * 1e-6)
  width <- rowSums(cells != "")
  rows$time_s[width != width[which(is_usable_row(rows))[1]]] <- NA
  rows$time_s[is_cut_short(cells[, time_column], at, lines) | grepl("(?i)fail", lines[at])] <- NA
  before <- c(NA, rows$size_bytes[-length(at)])
  doubles <- rows$size_bytes %in% c(0, 2^(0:40)) | (rows$size_bytes == 2 * before) %in% TRUE
  is_unbroken <- at - seq_along(at) == at[1] - 1 & is_usable_row(rows)
  is_first <- seq_along(at) == 1
  without_strays(rows[doubles | is_unbroken & (mean(doubles[is_unbroken]) < 0.8 | is_first), ])
}

# A line that cannot be read is a damaged row only beside a sound one. Elsewhere it is just a log's.
without_strays <- function(rows) {
  sound <- rows$line[is_usable_row(rows)]
  rows[rows$line %in% c(sound, sound - 1, sound + 1), ]
}
