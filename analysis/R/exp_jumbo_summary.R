# From jumbo's phases to one row for each test: loaded against quiet, with an interval. The rounds
# are the independent repeats; the samples of one phase share their luck.

JUMBO_KEYS <- c(
  "test", "traffic", "flows", "source", "destination", "rival_source", "rival_destination",
  "rival_pacing"
)

# The median of the rounds, with Student's 95% interval on the log scale. A wild round widens the
# interval, and does not move the estimate. The highest tenth of the rounds reach `best`.
estimate_ratio <- function(ratios) {
  logs <- log(ratios[is.finite(ratios) & ratios > 0])
  count <- length(logs)
  reach <- if (count > 1) stats::qt(0.975, count - 1) * stats::sd(logs) / sqrt(count) else NA
  figures <- exp(c(median(logs) + c(0, -reach, reach), quantile(logs, 0.9, names = FALSE)))
  stats::setNames(as.list(figures), c("ratio", "low", "high", "best"))
}

# A quiet figure for each of `rounds`: that round's own if it has one, else the typical one. The way
# back stands in for a direction that was not timed.
quiet_figure <- function(phases, traffic, ends, column, rounds) {
  quiet <- phases[phases$test == "quiet" & phases$traffic == traffic & phases$is_proven, ]
  quiet <- quiet[quiet$source %in% ends & quiet$destination %in% ends, ]
  if (ends[1] %in% quiet$source) quiet <- quiet[quiet$source == ends[1], ]
  values <- quiet[[column]][match(rounds, quiet$round)]
  ifelse(is.na(values), median(quiet[[column]]), values)
}

# `quiet` and `loaded` are round trips for probes, times for the progress, and else total rates.
compare_rounds <- function(rows, phases) {
  first <- rows[1, ]
  lone <- function(ends) quiet_figure(phases, "elephants", ends, "total_bytes_per_s", rows$round)
  ends <- c(first$source, first$destination)
  # An exchange waits for its slower direction.
  if (first$test == "duplex" && is_slower_way(lone_flows(phases), rev(ends))) ends <- rev(ends)
  alone <- lone(ends)
  if (is_probe(first$traffic)) {
    probes <- function(column) quiet_figure(phases, first$traffic, ends, column, rows$round)
    return(list(
      unit = "s", quiet = probes("time_s"), ratios = rows$slowdown / probes("slowdown"),
      rival_load = (rows$total_bytes_per_s - rows$subject_bytes_per_s) / lone(0:1)
    ))
  }
  if (first$test == "progress") {
    quiet <- rows$size_bytes / alone
    return(list(unit = "s", quiet = quiet, ratios = rows$time_s / quiet))
  }
  quiet <- alone + if (first$test == "switch") lone(unlist(first[JUMBO_KEYS[6:7]])) else 0
  list(
    unit = "B/s", quiet = quiet, ratios = rows$total_bytes_per_s / quiet,
    share = rows$subject_bytes_per_s / rows$total_bytes_per_s
  )
}

summarise_test <- function(rows, phases) {
  proven <- rows[rows$is_proven, ]
  compared <- if (nrow(proven)) compare_rounds(proven, phases)
  estimate <- estimate_ratio(compared$ratios %||% numeric())
  quiet <- median(compared$quiet %||% NA_real_)
  data.frame(
    rows[1, JUMBO_KEYS],
    unit = compared$unit %||% NA, quiet, loaded = quiet * estimate$ratio, estimate,
    subject_share = median(compared$share %||% NA_real_),
    rival_load = median(compared$rival_load %||% NA_real_),
    rounds = nrow(proven), unproven_rounds = sum(!rows$is_proven)
  )
}

# No flow can gain from a rival, or from traffic in the other direction.
is_impossible <- function(summary) {
  most <- ifelse(summary$test == "pairs", summary$flows, 1 + (summary$test == "duplex"))
  gains <- ifelse(
    is_probe(summary$traffic), exceeds(1, summary$high, "slight"),
    exceeds(summary$low, most, "slight")
  )
  gains %in% TRUE & !summary$test %in% c("quiet", "progress")
}

summarise_phases <- function(phases) {
  tests <- split(phases, do.call(paste, phases[JUMBO_KEYS]))
  summary <- bind_rows(lapply(tests, summarise_test, phases))
  summary$is_impossible <- is_impossible(summary)
  summary <- summary[order(
    match(summary$test, JUMBO_TESTS), match(summary$traffic, JUMBO_TRAFFIC), -summary$rival_pacing,
    summary$flows
  ), ]
  `rownames<-`(summary, NULL)
}

# The rows of one test that have a result.
jumbo_rows <- function(summary, test, traffic = JUMBO_TRAFFIC) {
  summary[summary$test == test & summary$traffic %in% traffic & is.finite(summary$loaded), ]
}
