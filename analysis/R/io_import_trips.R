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
