# The units that a table of sizes and times may use, and how people spell them.

UNITS <- data.frame(
  name = c("ns", "us", "ms", "s", "B", "kB", "KiB", "MB", "MiB", "GB", "GiB"),
  quantity = rep(c("time", "size"), c(4, 7)),
  scale = c(1e-9, 1e-6, 1e-3, 1, 1, 1e3, 2^10, 1e6, 2^20, 1e9, 2^30),
  spelling = c(
    "ns|nsecs?|nano-?sec(ond)?s?", "us|usecs?|micro-?sec(ond)?s?", "ms|msecs?|milli-?sec(ond)?s?",
    "s|secs?|seconds?", "b|n?bytes?", "kb|kbytes?|kilobytes?", "k|kib", "mb|mbytes?|megabytes?",
    "m|mib", "gb|gbytes?|gigabytes?", "g|gib"
  )
)

ANY_UNIT <- paste(UNITS$spelling, collapse = "|")

# The unit that each word names, or NA.
unit_named <- function(words, quantity) {
  distinct <- unique(words)
  names <- rep(NA_character_, length(distinct))
  for (row in which(UNITS$quantity == quantity)) {
    names[grepl(sprintf("^(%s)$", UNITS$spelling[row]), tolower(distinct))] <- UNITS$name[row]
  }
  names[match(words, distinct)]
}

unit_scale <- function(name) UNITS$scale[match(name, UNITS$name)]

unit_names <- function(quantity) paste(UNITS$name[UNITS$quantity == quantity], collapse = ", ")

# Options are read as text, so that a wrong number gets our message instead of becoming NA.
whole_option <- function(text, flag, lowest, highest) {
  if (is.null(text)) {
    return(NULL)
  }
  value <- suppressWarnings(as.numeric(text))
  if (!isTRUE(value >= lowest && value <= highest && value == floor(value))) {
    refuse_usage("%s takes a whole number from %.0f to %.0f, not '%s'", flag, lowest, highest, text)
  }
  value
}
