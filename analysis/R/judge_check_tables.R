# Findings in the text of one table of factors or of overheads.

# Calibrations of real networks stay orders of magnitude inside these.
SANE_FACTORS <- list("smpi/bw-factor" = c(1e-8, 1e4), "smpi/lat-factor" = c(0, 1e7))
SANE_OVERHEAD <- c(intercept_s = 0.25, slope_s_per_byte = 1e-4)

# One finding for the first of the `culprits`, and the count of the others.
first_of <- function(culprits, is_wrong, describe) {
  wrong <- which(is_wrong)
  if (!length(wrong)) {
    return(NULL)
  }
  found <- describe(excerpt(culprits[wrong[1]]), wrong[1])
  if (length(wrong) > 1) {
    found$problem <- sprintf("%s (and %d more)", found$problem, length(wrong) - 1)
  }
  found
}

table_form <- function(is_factor) {
  if (is_factor) "SIZE:FACTOR;SIZE:FACTOR" else "SIZE:SECONDS:SECONDS_PER_BYTE;..."
}

table_syntax_findings <- function(text, pieces, is_factor, version) {
  form <- sprintf("write %s", table_form(is_factor))
  if (!length(pieces)) {
    effect <- sprintf("SimGrid 3.32 applies no %s", if (is_factor) "factor" else "overhead")
    return(fault(
      "is an empty table",
      if (is_renamed_simgrid(version)) ABORTS else paste0(effect, ", and 4.0 aborts"),
      paste(form, "or remove the option")
    ))
  }
  if (grepl("[[:space:],]", text)) {
    return(fault(
      "holds a space, a line break or a comma", ABORTS, paste(form, "with decimal points")
    ))
  }
  if (!grepl(":", text) && !is_garbage(table_values(text))) {
    report <- if (is_renamed_simgrid(version)) doubt else fault
    return(report(
      sprintf("is the bare number %s", excerpt(text)), "SimGrid aborts in version 3.32",
      sprintf("write 0:%s%s", excerpt(text), if (is_factor) "" else ":0")
    ))
  }
  is_readable <- vapply(strsplit(pieces, ":", fixed = TRUE), function(fields) {
    length(fields) > 1 && grepl("^[-+]?[0-9]", fields[1]) &&
      !any(is_garbage(table_values(fields[-1])))
  }, TRUE)
  first_of(pieces, !is_readable, function(piece, i) {
    fault(sprintf("has the piece '%s', which is not made of numbers", piece), ABORTS, form)
  })
}

# `read` is what SimGrid takes of each threshold as `written`: its leading digits.
table_threshold_findings <- function(written, read, is_factor) {
  meant <- simgrid_number(written)
  steps <- diff(ifelse(is.finite(meant), meant, read))
  first <- min(read)
  findings(
    first_of(written, !(abs(meant - read) < 1) %in% TRUE, function(text, i) {
      fault(
        sprintf("has the threshold %s", text),
        sprintf(
          "SimGrid reads it as %s, so its piece applies to the wrong sizes", format_whole(read[i])
        ),
        sprintf(
          "write %s", if (is.finite(meant[i])) format_whole(meant[i]) else "it in plain digits"
        )
      )
    }),
    first_of(written, abs(read) > LARGEST_THRESHOLD, function(text, i) {
      fault(sprintf("has the threshold %s", text), ABORTS, "keep thresholds below 2147483648")
    }),
    first_of(written, read < 0, function(text, i) {
      fault(
        sprintf("has the threshold %s", text), "its piece never applies", "start the table at 0"
      )
    }),
    first_of(written, duplicated(meant, incomparables = NA), function(text, i) {
      fault(sprintf("has the threshold %s twice", text), "one piece never applies", "remove one")
    }),
    if (any(steps > 0) && any(steps < 0)) {
      doubt(
        "has its thresholds out of order", "SimGrid sorts them, but a mistyped one looks like this",
        "check them, and sort the pieces"
      )
    },
    if (first >= ENVELOPE_BYTES * is_factor + !is_factor) {
      effect <- if (is_factor) {
        "get a factor of 1"
      } else {
        "pay the first piece in 3.32, and nothing in 4.0"
      }
      doubt(
        sprintf("starts at %s", format_whole(first)), paste("smaller messages", effect),
        "start it at 0"
      )
    }
  )
}

factor_findings <- function(name, written, factor) {
  is_bandwidth <- name == "smpi/bw-factor"
  sane <- SANE_FACTORS[[name]]
  refit <- "fit that piece again, with a positive latency and slope"
  report <- function(is_wrong, effect) {
    first_of(written, is_wrong, \(text, i) fault(paste("has the factor", text), effect, refit))
  }
  is_positive <- (factor > 0) %in% TRUE
  findings(
    report(!is_positive, if (is_bandwidth) {
      paste(ABORTS, "at the first message of that piece")
    } else {
      "messages of that piece have no latency, and starve beside another flow"
    }),
    report(factor > sane[2], if (is_bandwidth) {
      "the bytes of that piece's messages take no time"
    } else {
      "messages of that piece all but never arrive"
    }),
    report(is_positive & factor < sane[1], "messages of that piece all but never arrive")
  )
}

# `table` has a row for each piece, in order: its threshold, its intercept and its slope.
overhead_findings <- function(pieces, table) {
  ends <- cbind(table[, 1] + 1, c(table[-1, 1], max(table[, 1]) + 1))
  times_s <- table[, 2] + table[, 3] * ends
  longest_s <- SANE_OVERHEAD[["intercept_s"]] + SANE_OVERHEAD[["slope_s_per_byte"]] * ends
  is_steep <- seq_along(pieces) == length(pieces) & table[, 3] > SANE_OVERHEAD[["slope_s_per_byte"]]
  is_finite <- is.finite(table[, 2] + table[, 3])
  is_negative <- is_finite & pmin(times_s[, 1], times_s[, 2]) < -SHORTEST_TIME_S
  last <- nrow(table)
  largest_s <- table[last, 2] + table[last, 3] * LARGEST_THRESHOLD
  refit <- "fit that piece again"
  findings(
    first_of(pieces, !is_finite, function(piece, i) {
      effect <- if (anyNA(table[i, ])) "SimGrid charges nothing for it" else ABORTS
      fault(sprintf("has the piece %s, which is not finite", piece), effect, refit)
    }),
    first_of(pieces, is_negative, function(piece, i) {
      end <- which.min(times_s[i, ])
      fault(
        sprintf(
          "gives the negative time %s at %s bytes (piece %s)", format_seconds(times_s[i, end]),
          format_whole(ends[i, end]), piece
        ), "SimGrid charges nothing there", refit
      )
    }),
    first_of(pieces, is_finite & (rowSums(times_s > longest_s) > 0 | is_steep), function(piece, i) {
      fault(
        sprintf("has the piece %s", piece),
        "each call of that size lasts far longer than on any machine",
        "write seconds, and seconds per byte"
      )
    }),
    if (is_finite[last] && !is_negative[last] && largest_s < -SHORTEST_TIME_S) {
      doubt(
        sprintf("turns negative above %s", format_bytes(-table[last, 2] / table[last, 3])),
        "SimGrid charges nothing there", "end the table with a piece that does not fall"
      )
    }
  )
}

table_findings <- function(name, text, version) {
  is_factor <- name %in% FACTOR_OPTIONS
  pieces <- split_pieces(text)
  syntax <- table_syntax_findings(text, pieces$text, is_factor, version)
  if (!is.null(syntax)) {
    return(syntax)
  }
  meant <- simgrid_number(pieces$threshold)
  table <- cbind(ifelse(is.finite(meant), meant, pieces$above_bytes), pieces$value, pieces$slope)
  order <- order(table[, 1])
  findings(
    table_threshold_findings(pieces$threshold, pieces$above_bytes, is_factor),
    first_of(pieces$text, pieces$numbers == 2 + is_factor, function(piece, i) {
      effect <- if (is_factor) "SimGrid ignores the third" else "SimGrid does not notice"
      fault(
        sprintf("has %d numbers in the piece %s", 2 + is_factor, piece), effect,
        paste("write", table_form(is_factor))
      )
    }),
    if (is_factor) {
      factor_findings(name, sub("^[^:]*:", "", pieces$text), pieces$value)
    } else {
      overhead_findings(pieces$text[order], table[order, , drop = FALSE])
    }
  )
}
