# What the columns of a table hold, from their names.

SPREAD_WORDS <- paste0(
  "\\b(min(imum)?|max(imum)?|best|worst|sd|std|stdd?ev|dev|var|variance|err(ors?)?|ci|tail|total|",
  "sum|[pq][0-9]+|percentile|quantile|iqr|jitter)\\b"
)

COLUMN_WORDS <- c(
  rate = paste0(
    "/ ?s(ec(ond)?)?\\b|\\bper s|(b|bit|byte|\\b[kmg]?[opt])ps\\b|",
    "\\b(bandwidth|bw|throughput|rate)\\b"
  ),
  # A spread, a bound or a date is not the time of a message.
  other = paste0(SPREAD_WORDS, "|\\b(start|end|stamp|timestamp|date|comm|world|window)\\b"),
  time = paste0(
    "\\b(time|t|latency|lat|duration|delay|elapsed|rtt|trip|roundtrip|way|",
    "mean|avg|average|median|typical)\\b"
  ),
  size = "\\b((msg|message|buf)?(size|len|length)|payload|n?bytes?)\\b"
)

# Among several times, these narrow the choice, in this order.
BEST_TIMES <- c(
  "\\b(mean|avg|average)\\b", "(/|\\bper) ?(xfer|msg|message|iter|op)", "\\b(median|typical)\\b",
  "\\b(one ?way|half)\\b"
)

column_words <- function(names) {
  words <- tolower(gsub("[^A-Za-z0-9/?]+", " ", gsub("([a-z]{3})([A-Z])", "\\1 \\2", names)))
  glued <- "\\b((t|time|lat)(?=(min|max|avg|mean)\\b)|(min|max|avg|mean)(?=time|lat))"
  gsub(glued, "\\1 ", words, perl = TRUE)
}

# The last word of a name that is a unit, or NA. One letter alone is more likely a symbol.
column_unit <- function(name, quantity) {
  words <- strsplit(column_words(name), "[ /]+")[[1]]
  units <- unit_named(words[nzchar(words)], quantity)
  if (nchar(trimws(name)) > 1) rev(c(NA, units[!is.na(units)]))[1] else NA
}

# "size", "time", "rate" or "other" for each name.
column_roles <- function(names) {
  words <- column_words(names)
  has <- function(role) grepl(COLUMN_WORDS[[role]], words, perl = TRUE)
  has_unit <- function(quantity) vapply(names, \(name) !is.na(column_unit(name, quantity)), TRUE)
  is_size <- has("size") | has_unit("size")
  is_time <- has_unit("time") | has("time") & !is_size
  is_rate <- has("rate") & !grepl("^ *(time|t|latency) ?/ ?s", words)
  unname(ifelse(is_rate, "rate", ifelse(
    has("other"), "other", ifelse(is_time, "time", ifelse(is_size, "size", "other"))
  )))
}

list_columns <- function(names) paste0("'", excerpt(names), "'", collapse = ", ")

named_columns <- function(wanted, names, path) {
  found <- match(tolower(trimws(wanted)), tolower(names))
  found[is.na(found)] <- match(trimws(wanted), seq_along(names))[is.na(found)]
  if (anyNA(found) || found[1] == found[2]) {
    refuse_usage(
      "--columns needs two of the %d columns of %s, by number or name%s", length(names), path,
      if (any(nzchar(names))) paste(":", list_columns(names)) else ""
    )
  }
  found
}

# The positions of the size and the time.
choose_columns <- function(names, path) {
  if (!any(nzchar(names)) && length(names) == 2) {
    return(1:2)
  }
  roles <- column_roles(names)
  times <- which(roles == "time")
  for (pattern in BEST_TIMES) {
    best <- times[grepl(pattern, column_words(names[times]))]
    if (length(best)) times <- best
  }
  if (sum(roles == "size") == 1 && length(times) == 1) {
    return(c(which(roles == "size"), times))
  }
  if (!length(times) && "rate" %in% roles) {
    refuse(
      "%s is no ping-pong: it has the rate %s, and no time. %s", path,
      list_columns(names[roles == "rate"][1]),
      "Bandwidth tests stream many messages at once, which hides their latency"
    )
  }
  refuse(
    "%s: cannot tell which columns hold the size and the time, among %s. Name them with %s", path,
    if (any(nzchar(names))) list_columns(names) else paste(length(names), "without a header"),
    "--columns SIZE,TIME"
  )
}

NUMBER_CELL <- "^\\s*([-+]?[0-9.][0-9., ]*?([eE][-+]?[0-9]+)?)\\s*([A-Za-z]*)\\s*$"

without_units <- function(cells) sub(NUMBER_CELL, "\\1", cells, perl = TRUE)

# A column in bytes or seconds. A cell's own unit comes before the column's.
read_quantity <- function(cells, quantity, unit, mark) {
  word <- sub("^.*?([A-Za-z]*)$", "\\1", cells, perl = TRUE)
  scale <- unit_scale(ifelse(nzchar(word), unit_named(word, quantity), unit))
  values <- parse_numbers(without_units(cells), mark) * scale
  # A fraction of a kilobyte was rounded; a fraction of a byte is a mistake.
  ifelse(scale > 1, round(values), values)
}
