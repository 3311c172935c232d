# What can make a campaign describe another network than the one that programs meet.

say_stalls <- function(found, cause) {
  sprintf(
    "small messages stalled %d times for about %s, %s. `simulate` includes that, %s",
    found$count, format_seconds(found$mean_s), cause,
    sprintf("so they take %g times as long as in platform.xml", signif(found$slowdown, 2))
  )
}

say_rate_change <- function(found) {
  sprintf(
    "the rate changed during the run: from %s, large messages were %.1f times %s. %s",
    format_span(found$from_s, found$to_s), found$ratio, if (found$is_slower) "slower" else "faster",
    "The model blends both; measure again when the network is steady"
  )
}

say_larger_sizes <- function(found) {
  if (found$option == "none") "Measure larger sizes" else paste0("Raise --", found$option)
}

measuring_wordings <- function() {
  list(
    network_stalls = \(found) say_stalls(found, "as when packets are lost"),
    processor_stalls = \(found) say_stalls(found, "as when other work takes the cores"),
    stalls_included = \(found) {
      sprintf(
        "small messages stalled now and then in the calibration: the prediction adds %s to %s",
        format_percent(found$slowdown - 1), "their time"
      )
    },
    rate_changed = say_rate_change,
    rate_unmeasured = \(found) {
      sprintf(
        "the rate of large messages was not measured: times above %s may be far too short. %s",
        format_bytes(found$size_bytes), say_larger_sizes(found)
      )
    },
    rate_streamed = \(found) {
      sprintf(
        "no ping-pong above %s was measured: larger messages get the %s of the streams. %s",
        format_bytes(found$size_bytes), format_rate(found$rate), say_larger_sizes(found)
      )
    },
    uneven_link = \(found) {
      sprintf(
        "the link of %s is uneven: it %s at %s, and %s the other way", found$host,
        if (found$direction == "out") "sends" else "receives", format_rate(found$bytes_per_s),
        format_rate(found$other_bytes_per_s)
      )
    },
    uneven_path = \(found) {
      sprintf(
        "the way from %s to %s is slower than the way back, which the platform leaves out",
        found$from, found$to
      )
    },
    directions_unmeasured = \(found) {
      sprintf(
        "the link is uneven: the way from %s to %s takes about %.2g times as long as the other. %s",
        found$hosts[2], found$hosts[1], found$ratio, "Measure again with jumbo, which times both"
      )
    },
    table_cut = \(found) {
      sprintf(
        "%s.csv looks cut: it ends %.0f s into a run of %.0f s. Copy it again, or measure again",
        found$table, found$at_s, found$run_s
      )
    }
  )
}
