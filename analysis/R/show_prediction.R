# The answer of `simulate`.

MOST_SHOWN_PARTS <- 6

format_placement <- function(placement) {
  plural <- function(count, word) sprintf("%d %s%s", count, word, if (count == 1) "" else "s")
  paste(plural(length(placement), "rank"), "on", plural(length(unique(placement)), "node"))
}

# The smallest parts become one.
fewer_parts <- function(parts, most) {
  if (nrow(parts) <= most) {
    return(parts)
  }
  kept <- seq_len(most - 1)
  others <- lapply(parts[-kept, -1, drop = FALSE], sum)
  rbind(parts[kept, ], data.frame(part = "other calls", others))
}

format_parts <- function(parts) {
  format_table(list(
    "mean per rank" = parts$part, time = format_seconds(parts$time_s),
    share = format_percent(parts$time_s / sum(parts$time_s))
  ))
}

format_against <- function(against, most) {
  parts <- fewer_parts(against$parts, most)
  c(
    format_table(list(
      "mean per rank" = parts$part, predicted = format_seconds(parts$predicted_s),
      real = format_seconds(parts$real_s),
      "error, as a part of the run" =
        format_signed_percent((parts$predicted_s - parts$real_s) / against$real_s)
    )),
    sprintf(
      "Real time: %s. Error: %s", format_seconds(against$real_s),
      format_signed_percent(against$error)
    )
  )
}

say_beyond_campaign <- function(prediction) {
  listed <- function(sentence, calls) if (length(calls)) sprintf(sentence, toString(calls))
  c(
    sprintf("Extrapolated: %s.", say_findings(prediction$extrapolations)),
    listed("Not measured, so simulated with the usual algorithms: %s.", prediction$unmeasured),
    listed("Not calibrated, so timed by SMPI's own messages: %s.", prediction$uncalibrated)
  )
}

format_doubts <- function(prediction) format_paragraph(say_beyond_campaign(prediction), 0)

format_details <- function(prediction, mechanisms) {
  format_paragraph(indent = 0, c(
    sprintf("Mechanisms: %s.", toString(c(mechanisms, if (!length(mechanisms)) "none"))),
    say_range_parts(prediction),
    if (!is.null(prediction$tally)) sprintf("%s.", say_translations(prediction$tally))
  ))
}

format_prediction <- function(prediction, against = NULL, mechanisms = NULL, in_full = FALSE) {
  most <- if (in_full) Inf else MOST_SHOWN_PARTS
  c(
    "", if (in_full) format_details(prediction, mechanisms), format_doubts(prediction),
    format_stepping(prediction$stepping),
    format_grounds(prediction),
    if (is.null(against)) {
      format_parts(if (in_full) prediction$calls else fewer_parts(prediction$parts, most))
    } else {
      format_against(against, most)
    },
    format_causes(prediction),
    sprintf(
      "Predicted time: %s (%s to %s), for %s", format_seconds(prediction$span_s),
      format_seconds(prediction$range_s[1]), format_seconds(prediction$range_s[2]),
      format_placement(prediction$placement)
    )
  )
}
