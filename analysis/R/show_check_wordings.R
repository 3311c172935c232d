# For each code of `check`: what is wrong, what SimGrid makes of it, and what to do. The problem
# follows the option's name, where the finding has one.

ABORTS <- "SimGrid aborts"
REFIT <- "fit that piece again"

check_wordings <- function() {
  c(table_wordings(), option_wordings(), platform_file_wordings(), run_wordings())
}

say_text <- function(format, found) sprintf(format, excerpt(found$text))

say_table_form <- function(found) {
  paste("write", if (found$is_factor) "SIZE:FACTOR;..." else "SIZE:SECONDS:SECONDS_PER_BYTE;...")
}

table_wordings <- function() {
  threshold <- function(found) say_text("has the threshold %s", found)
  factor <- function(effect) {
    \(found) c(
      say_text("has the factor %s", found), effect,
      paste0(REFIT, ", with a positive latency and slope")
    )
  }
  list(
    empty_table = \(found) c(
      "is an empty table",
      if (found$aborts) ABORTS else "SimGrid 3.32 applies none, and 4.0 aborts",
      paste(say_table_form(found), "or remove the option")
    ),
    spaced_table = \(found) c(
      "holds a space, a line break or a comma", ABORTS,
      paste(say_table_form(found), "with decimal points")
    ),
    bare_table = \(found) c(
      say_text("is the bare number %s", found), "SimGrid aborts in version 3.32",
      say_text(if (found$is_factor) "write 0:%s" else "write 0:%s:0", found)
    ),
    garbled_piece = \(found) c(
      say_text("has the piece '%s', which is not made of numbers", found), ABORTS,
      say_table_form(found)
    ),
    miscounted_piece = \(found) c(
      sprintf("has %d numbers in the piece %s", 2 + found$is_factor, excerpt(found$text)),
      if (found$is_factor) "SimGrid ignores the third" else "SimGrid does not notice",
      say_table_form(found)
    ),
    misread_threshold = \(found) c(
      threshold(found),
      sprintf("SimGrid reads it as %.0f, so its piece applies to the wrong sizes", found$read),
      paste("write", if (is.finite(found$meant)) format_whole(found$meant) else "plain digits")
    ),
    huge_threshold = \(found) c(threshold(found), ABORTS, "keep thresholds below 2147483648"),
    negative_threshold = \(found) c(threshold(found), "its piece never applies", "start at 0"),
    repeated_threshold = \(found) c(
      paste(threshold(found), "twice"), "one piece never applies", "remove one"
    ),
    unsorted_table = \(found) c(
      "has its thresholds out of order", "SimGrid sorts them, but a mistyped one looks like this",
      "check them, and sort the pieces"
    ),
    late_table = \(found) c(
      sprintf("starts at %.0f", found$size_bytes),
      paste("smaller messages", if (found$is_factor) "get a factor of 1" else "pay nothing in 4.0"),
      "start it at 0"
    ),
    no_bandwidth = factor(paste(ABORTS, "at the first message of that piece")),
    no_latency = factor("messages of that piece have no latency, and starve beside another flow"),
    instant_factor = factor("the bytes of that piece's messages take no time"),
    endless_factor = factor("messages of that piece all but never arrive"),
    beats_link = \(found) c(
      sprintf("has the factor %g, above 1", found$factor),
      sprintf("flows together move up to %g times what a link can carry", found$factor),
      "give the links the best measured rate, and divide the factors to match"
    ),
    unreal_overhead = \(found) c(
      say_text("has the piece %s, which is not finite", found),
      if (found$is_nan) "SimGrid charges nothing for it" else ABORTS, REFIT
    ),
    negative_overhead = \(found) c(
      sprintf(
        "gives the negative time %s at %.0f bytes (piece %s)", format_seconds(found$time_s),
        found$size_bytes, excerpt(found$text)
      ), "SimGrid charges nothing there", REFIT
    ),
    long_overhead = \(found) c(
      say_text("has the piece %s", found),
      "each call of that size lasts far longer than on any machine",
      "write seconds, and seconds per byte"
    ),
    falling_overhead = \(found) c(
      paste("turns negative above", format_bytes(found$size_bytes)),
      "SimGrid charges nothing there", "end the table with a piece that does not fall"
    )
  )
}

option_wordings <- function() {
  value <- function(found) say_text("is '%s'", found)
  unsafe <- "can crash, hang or give wrong values on some layouts, sizes or types"
  list(
    later_name = \(found) c(
      "is a name of SimGrid 3.34 and later", "SimGrid aborts in version 3.32",
      if (is.na(found$older)) "remove it" else sprintf("write %s, for every version", found$older)
    ),
    unknown_name = \(found) c(
      sprintf("is no option of SimGrid %s to %s", OLDEST_SIMGRID, NEWEST_SIMGRID), ABORTS,
      if (is.na(found$likely)) "remove it" else paste("write", found$likely)
    ),
    unplain_size = \(found) c(
      value(found), ABORTS,
      if (isTRUE(found$size_bytes >= 0 && found$size_bytes <= LARGEST_THRESHOLD)) {
        paste("write", format_whole(found$size_bytes))
      } else {
        "write whole bytes, below 2147483648, in plain digits"
      }
    ),
    octal_size = \(found) c(
      value(found), "SimGrid reads it in base 8, or aborts", sprintf("write %.0f", found$size_bytes)
    ),
    senseless_number = \(found) c(
      value(found), "SimGrid takes it in silence, and it means nothing", "write 0 or more"
    ),
    endless_polling = \(found) c(
      value(found), "a loop that polls with MPI_Iprobe never ends",
      "write 1e-7, or the measured time"
    ),
    long_call = \(found) c(
      value(found), paste("each call lasts", format_seconds(found$number)), "write it in seconds"
    ),
    unexpanded_value = \(found) c(
      "holds a shell variable", "it was not checked, and the times leave it out",
      "check the expanded command"
    ),
    misplaced_option = \(found) c(
      sprintf("is set on a <%s>", excerpt(found$tag)), "SimGrid ignores it there",
      "move it to <config>; only smpi/os, smpi/or and smpi/ois can differ between hosts"
    ),
    threshold_order = \(found) c(
      sprintf(
        "leaves the thresholds in the wrong order: %s (%.0f) lies above %s (%.0f)",
        THRESHOLD_OPTIONS[1], found$sizes[1], THRESHOLD_OPTIONS[2], found$sizes[2]
      ), ABORTS, "set both, the first at or below the second"
    ),
    set_twice = \(found) c(
      "is set more than once", sprintf("SimGrid uses the value of line %d", found$winner),
      "remove one"
    ),
    overridden = \(found) c(
      "is set in <config>", paste("smpirun overrides it with", found$imposed),
      "remove it, or pass it with --cfg"
    ),
    plain_factor = \(found) c(
      "is for other network models", "SMPI ignores it in version 3.32",
      sprintf("write %s with 0:%s", LATER_NAMES[[found$option]], excerpt(found$value))
    ),
    ignored_table = \(found) c(
      "is for the network models SMPI and IB", "the chosen model ignores it in version 3.32",
      "remove it, or network/model"
    ),
    unset_factors = \(found) c(
      paste(paste(found$unset, collapse = " and "), c("is", "are")[length(found$unset)], "not set"),
      "SimGrid applies its built-in factors, which describe another network",
      "calibrate with `smpi-zoo run`, or write 0:1 to take the links as they are"
    ),
    unsafe_selector = \(found) c(
      say_text("is %s, which is unsafe", found), paste("its", toString(found$operations), unsafe),
      "remove it, or name a safe algorithm for each of these, as `smpi-zoo fit` does"
    ),
    unsafe_algorithm = \(found) c(
      say_text("is %s, which is not known to be safe", found), paste("it", unsafe),
      paste("write one of", toString(SAFE_ALGORITHMS[[found$operations]]))
    )
  )
}

platform_file_wordings <- function() {
  attribute <- function(effect, fix) {
    \(found) c(
      sprintf('<%s> has %s="%s"', found$tag, found$attribute, excerpt(found$text)), effect, fix
    )
  }
  list(
    byte_order_mark = \(found) c(
      "the file starts with a byte-order mark", ABORTS, "save it without one"
    ),
    doctype = \(found) c(
      "the DOCTYPE is missing, or not SimGrid's", ABORTS, paste("write", PLATFORM_DOCTYPE)
    ),
    negative_latency = attribute("SimGrid takes it off the route's latency", "write 0us or more"),
    bare_latency = attribute("SimGrid reads it in seconds", "add the unit, as in 5us"),
    empty_link = attribute(paste(ABORTS, "at the first message"), "write a positive bandwidth"),
    bare_bandwidth = attribute("SimGrid reads it in bytes per second", "add the unit, as in 10Gbps")
  )
}

run_wordings <- function() {
  by_default <- function(problem, found) paste0(problem, if (found$is_default) " by default")
  between <- function(found) paste("from", paste(excerpt(found$hosts), collapse = " to "))
  turn_off <- "set it to 0, unless the factors were fitted with it on"
  list(
    cut_command = \(found) c(
      "a table's semicolons are not quoted", "the shell ends the command at the first one",
      "put the flag in quotes"
    ),
    unknown_words = \(found) c(
      paste("only the shell knows", toString(excerpt(found$text))),
      "any options there were not checked, and the times leave them out",
      "check the expanded command"
    ),
    unread_files = \(found) c(
      paste("cannot find or read", toString(excerpt(found$text))),
      "the times are those of the route named below", "give --platform or --hostfile"
    ),
    unknown_host = \(found) c(
      say_text("the platform has no host '%s'", found), ABORTS, "name the platform's hosts"
    ),
    no_route = \(found) c(
      paste("there is no route", between(found)),
      "SimGrid aborts if two ranks talk across it", "add one, or name other hosts with --hostfile"
    ),
    failing_route = \(found) c(
      paste("a profile turns off a host or a link", between(found)),
      "SimGrid aborts if two ranks talk across it then",
      "remove it, or name other hosts with --hostfile"
    ),
    simgrid_aborts = \(found) c(
      sprintf(
        "%s with \"%s\"", if (is.null(found$option)) "the simulation fails" else "fails",
        gsub("[^ -~]", "?", found$text)
      ), ABORTS, "mend what its message names"
    ),
    slow_simulation = \(found) c(
      sprintf("a ping-pong takes SimGrid more than %.0f s", found$time_s), "no time was checked",
      "check a smaller platform of the same kind"
    ),
    possible_crosstraffic = \(found) c(
      by_default("is on", found), "on a SHARED link, the bytes of every message take 5% longer",
      turn_off
    ),
    crosstraffic = \(found) c(
      by_default("is on", found),
      sprintf("even a lone message's bytes take %s longer here", format_percent(found$slowdown)),
      turn_off
    ),
    window = \(found) c(
      by_default(sprintf("is %.0f", found$size_bytes), found),
      sprintf(
        "this TCP window caps the route at %s of its %s, before any factor", format_rate(found$cap),
        format_rate(found$rate)
      ), "set it to 0, unless the real network has that window"
    ),
    coarse_precision = \(found) c(
      sprintf(
        "is %s, too coarse for a latency of %s", format_seconds(found$time_s),
        format_seconds(found$latency_s)
      ), "SimGrid rounds shorter times, or drops them", "remove it: smpirun then sets 1e-9"
    )
  )
}
