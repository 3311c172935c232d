# A run is one pass of a benchmark over its sizes, as found in a text file.

# Why a run is refused as a ping-pong. Some take a detail.
UNFIT_REASONS <- c(
  streams = "it streams many messages at once, which hides their latency",
  other_call = "it times a collective or another call, not a message and its answer",
  exchange = "it times an exchange or a collective, not a message and its answer",
  both_ways = "it sent in both directions at once",
  other_mode = "it streamed, or sent in both directions at once",
  fetches = "it times a request and the data that comes back, not a message and its answer",
  speaks_of_other = "it speaks of %s, not of a message and its answer",
  named_other = "the file's name speaks of %s. If it is a ping-pong, say so in its name or a title",
  unreadable = "%s"
)

unfit_reason <- function(unfit) do.call(sprintf, as.list(c(UNFIT_REASONS[[unfit[1]]], unfit[-1])))

# How a run's columns were read. `trips` is 2 for round trips. A unit is NA if no header gave it.
new_reading <- function(time_unit = "us", size_unit = "B", trips = 1, best_trial = FALSE) {
  data.frame(time_unit, size_unit, trips, best_trial)
}

# `rows` has line, size_bytes and time_s (one way), with NA in what could not be read. `unfit` is a
# name of UNFIT_REASONS, and its detail. A run with a `caveat`, which is a finding, serves only
# where there is no plain ping-pong; its other `findings` do not rank it. Runs whose `label` differs
# are said by the file to be of different things.
new_run <- function(name, line, rows = no_rows(), reading = new_reading(), unfit = NULL,
                    caveat = NULL, label = "", findings = NULL) {
  list(
    name = name, line = as.numeric(line), rows = rows, reading = reading, unfit = unfit,
    caveat = caveat, label = label, findings = findings
  )
}

no_rows <- function() data.frame(line = integer(), size_bytes = numeric(), time_s = numeric())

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

# A line that cannot be read is a damaged row only beside a sound one. Elsewhere it is just a log's.
without_strays <- function(rows) {
  sound <- rows$line[is_usable_row(rows)]
  rows[rows$line %in% c(sound, sound - 1, sound + 1), ]
}

# The sizes and times in two columns of a table.
table_rows <- function(table, columns, size_unit, time_unit) {
  pair <- table$cells[, columns, drop = FALSE]
  mark <- decimal_mark(without_units(pair))
  doubtful <- grep(",", pair[, 2], fixed = TRUE)[1]
  if (is.na(mark) && !is.na(doubtful) && !any(grepl(",", pair[, 1], fixed = TRUE))) {
    refuse(
      "%s, line %d: the comma of '%s' may mark decimals or thousands. Write a decimal point",
      table$path, table$line[doubtful], excerpt(pair[doubtful, 2])
    )
  }
  time_s <- read_quantity(pair[, 2], "time", time_unit, mark)
  if (table$is_open && is_cut_short(pair[, 2])) time_s[length(time_s)] <- NA
  size_bytes <- read_quantity(pair[, 1], "size", size_unit, mark)
  data.frame(line = table$line, size_bytes, time_s)
}

unreadable_run <- function(name, line, failure, path) {
  cause <- sub("^it: ", "", sub(path, "it", conditionMessage(failure), fixed = TRUE))
  new_run(name, line, unfit = c("unreadable", cause))
}
