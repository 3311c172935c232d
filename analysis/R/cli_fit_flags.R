# The options of `fit` that steer its breakpoints and its follow-ups.

steering_flags <- function() {
  list(
    option("--pin", "SIZES", "start a piece at these sizes, such as 1420,send:64KiB"),
    option(
      "--forbid", "RANGES",
      "start no piece in these ranges, such as 1kB-4kB,recv:9000 (one size: within 10%)"
    ),
    option("--precision", "P", "say whether every piece is known to P percent, and plan for that")
  )
}

parse_sizes <- function(words) {
  number <- "^[0-9.]+(e[+]?[0-9]+)?"
  unit <- trimws(sub(number, "", words, ignore.case = TRUE))
  value <- suppressWarnings(as.numeric(substr(words, 1, nchar(words) - nchar(unit))))
  round(value * ifelse(nzchar(unit), unit_scale(unit_named(unit, "size")), 1), 6)
}

# "1kB-4kB,recv:9000" gives list(c(1000, 4000), recv = 9000).
size_list_option <- function(text, flag, most_sizes, example) {
  if (is.null(text)) {
    return(NULL)
  }
  entries <- trimws(strsplit(paste0(plain_ascii(text), ","), "[,;]")[[1]])
  ranges <- strsplit(paste0(sub("^[^:]*:", "", entries), "-"), "-")
  sizes <- lapply(ranges, function(ends) parse_sizes(trimws(ends)))
  is_wrong <- vapply(sizes, anyNA, TRUE) | lengths(sizes) > most_sizes
  if (any(is_wrong)) {
    refuse_usage("%s takes %s, not '%s'", flag, example, excerpt(entries[is_wrong][1]))
  }
  stats::setNames(sizes, tolower(trimws(sub(":.*|^[^:]*$", "", entries))))
}

# The arguments of fit_model() beside the campaign.
parse_steering_flags <- function(options) {
  precision <- options[["precision"]]
  if (!is.null(precision)) {
    percent <- suppressWarnings(as.numeric(sub("%$", "", precision)))
    precision <- check_precision(if (is.na(percent)) excerpt(precision) else percent)
  }
  pin <- size_list_option(options[["pin"]], "--pin", 1, "sizes such as 1420,send:64KiB")
  forbid <- size_list_option(options[["forbid"]], "--forbid", 2, "ranges such as 1kB-4kB,recv:9000")
  read_constraints(pin, forbid)
  list(pin = pin, forbid = forbid, precision = precision)
}

noisy_flag <- function() {
  optparse::make_option(
    "--noisy",
    action = "store_true", help = "also build platform-noisy.so, which draws the measured noise"
  )
}
