# The laws of mice, cats and elephants, as a table.

format_mice <- function(mice) {
  sprintf(
    "%s (80%% of samples from %s to %s)", format_seconds(mice$time_s), format_seconds(mice$p10_s),
    format_seconds(mice$p90_s)
  )
}

format_cats <- function(cats) {
  at_1_kb <- format_seconds(cats$factor_s * 1000^cats$exponent)
  sprintf("%s * (size / 1 kB)^%.2f", at_1_kb, cats$exponent)
}

# A cache or a shaper's burst lets the first bytes through nearly free, and the line then starts
# below 0 s. Holding it at 0 would overstate the bandwidth, so the head start is given in bytes.
format_elephants <- function(elephants) {
  rate <- format_rate(elephants$bandwidth_bytes_per_s)
  free_bytes <- -elephants$intercept_s * elephants$bandwidth_bytes_per_s
  if (abs(free_bytes) < 0.001 * elephants$from_bytes) {
    paste("size /", rate)
  } else if (free_bytes < 0) {
    sprintf("%s + size / %s", format_seconds(elephants$intercept_s), rate)
  } else {
    sprintf("size / %s, with the first %s free", rate, format_bytes(free_bytes))
  }
}

regime_columns <- function(regimes) {
  laws <- list(mice = format_mice, cats = format_cats, elephants = format_elephants)
  cells <- vapply(names(laws), function(name) {
    regime <- regimes[[name]]
    if (is.null(regime)) {
      return(c("-", "not seen in this range of sizes", "-"))
    }
    c(
      paste(format_bytes(regime$from_bytes), "to", format_bytes(regime$to_bytes)),
      laws[[name]](regime), format_percent(regime$error)
    )
  }, character(3))
  list(regime = names(laws), sizes = cells[1, ], "one-way time" = cells[2, ], "off by" = cells[3, ])
}

format_regimes <- function(regimes) {
  format_table(regime_columns(regimes), left = c("regime", "sizes", "one-way time"))
}
