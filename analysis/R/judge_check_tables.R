# Findings in the text of one table of factors or of overheads.

# Calibrations of real networks stay orders of magnitude inside these.
SANE_FACTORS <- list("smpi/bw-factor" = c(1e-8, 1e4), "smpi/lat-factor" = c(0, 1e7))
SANE_OVERHEAD <- c(intercept_s = 0.25, slope_s_per_byte = 1e-4)

# SimGrid crashes on these without a word, or with one that names no option.
table_syntax_findings <- function(text, pieces, version) {
  if (!nrow(pieces)) {
    finding("empty_table", "fault", aborts = is_renamed_simgrid(version))
  } else if (grepl("[[:space:],]", text)) {
    foreseen_abort("spaced_table")
  } else if (!grepl(":", text) && !is_garbage(table_values(text))) {
    old_abort("bare_table", version, text = text)
  } else {
    first_fault("garbled_piece", !pieces$is_readable, text = pieces$text, aborts = TRUE)
  }
}

table_threshold_findings <- function(pieces, is_factor) {
  read <- pieces$above_bytes
  meant <- simgrid_number(pieces$threshold)
  steps <- diff(ifelse(is.finite(meant), meant, read))
  report <- function(code, is_wrong, ...) first_fault(code, is_wrong, text = pieces$threshold, ...)
  c(
    report("misread_threshold", !(abs(meant - read) < 1) %in% TRUE, read = read, meant = meant),
    report("huge_threshold", abs(read) > LARGEST_THRESHOLD, aborts = TRUE),
    report("negative_threshold", read < 0),
    report("repeated_threshold", duplicated(meant, incomparables = NA)),
    if (any(steps > 0) && any(steps < 0)) finding("unsorted_table", "doubt"),
    if (min(read) >= if (is_factor) ENVELOPE_BYTES else 1) {
      finding("late_table", "doubt", size_bytes = min(read))
    }
  )
}

factor_findings <- function(name, pieces) {
  factor <- pieces$value
  sane <- SANE_FACTORS[[name]]
  is_bandwidth <- name == "smpi/bw-factor"
  is_positive <- (factor > 0) %in% TRUE
  report <- function(code, is_wrong) {
    first_fault(code, is_wrong, text = sub("^[^:]*:", "", pieces$text))
  }
  c(
    report(if (is_bandwidth) "no_bandwidth" else "no_latency", !is_positive),
    report(if (is_bandwidth) "instant_factor" else "endless_factor", factor > sane[2]),
    report("endless_factor", is_positive & factor < sane[1])
  )
}

# Each piece is judged on the sizes that it was meant for.
overhead_findings <- function(pieces) {
  meant <- simgrid_number(pieces$threshold)
  pieces$from <- ifelse(is.finite(meant), meant, pieces$above_bytes)
  pieces <- pieces[order(pieces$from), ]
  last <- nrow(pieces)
  ends <- cbind(pieces$from + 1, c(pieces$from[-1], pieces$from[last] + 1))
  times_s <- pieces$value + pieces$slope * ends
  least_s <- pmin(times_s[, 1], times_s[, 2])
  longest_s <- SANE_OVERHEAD[["intercept_s"]] + SANE_OVERHEAD[["slope_s_per_byte"]] * ends
  is_long <- rowSums(times_s > longest_s) > 0 |
    seq_len(last) == last & pieces$slope > SANE_OVERHEAD[["slope_s_per_byte"]]
  is_finite <- is.finite(pieces$value + pieces$slope)
  is_negative <- is_finite & least_s < -SHORTEST_TIME_S
  falls <- pieces$value[last] + pieces$slope[last] * LARGEST_THRESHOLD < -SHORTEST_TIME_S
  report <- function(code, is_wrong, ...) first_fault(code, is_wrong, text = pieces$text, ...)
  c(
    report("unreal_overhead", !is_finite, is_nan = is.na(pieces$value) | is.na(pieces$slope)),
    report(
      "negative_overhead", is_negative,
      time_s = least_s, size_bytes = ifelse(times_s[, 1] == least_s, ends[, 1], ends[, 2])
    ),
    report("long_overhead", is_finite & is_long),
    if (is_finite[last] && !is_negative[last] && falls) {
      finding("falling_overhead", "doubt", size_bytes = -pieces$value[last] / pieces$slope[last])
    }
  )
}

table_findings <- function(name, text, version) {
  is_factor <- name %in% FACTOR_OPTIONS
  pieces <- split_pieces(text)
  found <- table_syntax_findings(text, pieces, version) %||% c(
    table_threshold_findings(pieces, is_factor),
    first_fault("miscounted_piece", pieces$numbers == 2 + is_factor, text = pieces$text),
    if (is_factor) factor_findings(name, pieces) else overhead_findings(pieces)
  )
  with_facts(found, is_factor = is_factor)
}

# SimGrid shares a link out and then applies each flow's factor, so one above 1 beats the link.
capacity_finding <- function(text) {
  pieces <- parse_pieces(if (grepl(":", text)) text else paste0("0:", text))
  columns <- function(pieces) c(pieces$above_bytes, pieces$value)
  is_default <- identical(columns(pieces), columns(parse_pieces(DEFAULT_BANDWIDTH_FACTORS)))
  is_fast <- pieces$value > 1 + 1e-6 & pieces$value <= SANE_FACTORS[["smpi/bw-factor"]][2]
  fast <- pieces[which(is_fast & pieces$is_readable), ]
  if (nrow(fast) && !is_default) {
    finding("beats_link", "fault", factor = max(fast$value), others = nrow(fast) - 1)
  }
}
