# Jumbo's answers in words. Each function takes the summary, and returns nothing without its test.

format_ratio <- function(rows) {
  interval <- sprintf("%s to %s", three_digits(rows$low), three_digits(rows$high))
  interval[!(rows$high < 100 * rows$low) %in% TRUE] <- "too few rounds for an interval"
  sprintf("%s times (%s)", three_digits(rows$ratio), interval)
}

say_probes <- function(summary, metadata) {
  rows <- jumbo_rows(summary, "elephant")
  sprintf(
    "Beside an elephant, the round trip of %s goes from %s to %s: %s.", rows$traffic,
    format_seconds(rows$quiet), format_seconds(rows$loaded), format_ratio(rows)
  )
}

say_pairs <- function(summary, metadata) {
  rows <- jumbo_rows(summary, "pairs")
  share <- round(100 * rows$subject_share)
  sprintf(
    "%s together move %s: %s the %s of one alone.",
    ifelse(
      rows$flows == 2, sprintf("Two elephants split %.0f/%.0f, and", share, 100 - share),
      sprintf("%d elephants", rows$flows)
    ),
    format_rate(rows$loaded), format_ratio(rows), format_rate(rows$quiet)
  )
}

EXCHANGE_TITLES <- c(
  duplex = "Both directions at once", staggered = "Staggered exchanges",
  chained = "Chained exchanges"
)

say_duplex <- function(summary, metadata) {
  rows <- jumbo_rows(summary, "duplex")
  sprintf(
    "%s move %s: %s one direction alone.", EXCHANGE_TITLES[rows$traffic], format_rate(rows$loaded),
    format_ratio(rows)
  )
}

say_cats <- function(summary, metadata) {
  rows <- jumbo_rows(summary, "cats")
  rows <- rows[order(rows$rival_load), ]
  if (nrow(rows)) {
    sprintf("Cats on cats: a round trip takes %s.", toString(sprintf(
      "%s times as long at %.0f%% load", three_digits(rows$ratio), 100 * rows$rival_load
    )))
  }
}

pairing_names <- function(rows, metadata, separator = " ") {
  host <- function(rank) metadata_list(metadata, "Hosts")[rank + 1]
  sprintf(
    "%s to %s%sbeside %s to %s", host(rows$source), host(rows$destination), separator,
    host(rows$rival_source), host(rows$rival_destination)
  )
}

say_switch <- function(summary, metadata, found) {
  rows <- switch_pairings(summary)
  if (!nrow(rows)) {
    return(NULL)
  }
  verdict <- switch(found$finding,
    trunk = sprintf(
      "a trunk of %s parts %s from the other two nodes", format_rate(found$trunk$bytes_per_s),
      paste(found$trunk$first_switch, collapse = " and ")
    ),
    backbone = sprintf("all flows share a backbone of %s", format_rate(found$backbone_bytes_per_s)),
    cores = "every pairing slows down, but the cores were oversubscribed, so no link is blamed",
    unexplained = "some pairings interfere, in a way that no trunk explains",
    none = "no interference",
    undecided = "undecided, as the rounds are too few or too noisy; raise --budget"
  )
  c(
    sprintf("Switch test: %s.", verdict),
    sprintf("%s: %s their rates alone.", pairing_names(rows, metadata), format_ratio(rows))
  )
}

say_doubts <- function(summary, metadata) {
  impossible <- summary[summary$is_impossible, ]
  unproven <- sum(summary$unproven_rounds)
  c(
    unique(sprintf(
      "Impossible: in the %s test a flow gains from contention, so more than the load changed.",
      impossible$test
    )),
    if (unproven) sprintf("Phases left out, as their flows did not run together: %d.", unproven),
    if (is_oversubscribed(metadata)) {
      "The ranks outnumbered the cores and waited by yielding: they also competed for the cores."
    }
  )
}
