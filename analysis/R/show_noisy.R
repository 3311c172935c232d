# The errors of the platform library.

LARGEST_PERCENTILE_ERROR <- 0.1

format_places <- function(places) {
  if (is.null(places)) {
    return(NULL)
  }
  titles <- c(scatter = "scatter", xml_error = "plain XML", library_error = "library")
  measures <- intersect(names(titles), names(places))
  rows <- bind_rows(lapply(split(places, factor(places$place, unique(places$place))), \(part) {
    data.frame(
      "ping-pong" = c(part$place[1], rep("", nrow(part))), sizes = c(format_range(part), "all"),
      "held out" = c(part$observations, sum(part$observations)),
      stats::setNames(lapply(part[measures], function(error) {
        format_percent(c(error, expm1(stats::weighted.mean(log1p(error), part$observations))))
      }), titles[measures]),
      check.names = FALSE
    )
  }))
  c(
    "", "Errors inside a node, where the plain XML can only rescale the network's curve",
    format_table(rows, left = c("ping-pong", "sizes")),
    if (is.null(places$library_error)) {
      "  `smpi-zoo fit --noisy` exports a library that keeps the two curves apart."
    }
  )
}

format_noise_errors <- function(noise) {
  if (is.null(noise)) {
    return(NULL)
  }
  is_vague <- abs(noise$error) > LARGEST_PERCENTILE_ERROR &
    noise$simulated_s >= noise$low_s & noise$simulated_s <= noise$high_s
  cells <- sprintf(
    "%s %+5.1f%%%s", format_seconds(noise$measured_s), 100 * noise$error, ifelse(is_vague, "*", " ")
  )
  decades <- noise[noise$percentile == noise$percentile[1], ]
  c(
    "", "Percentiles of all the one-way times as measured, and the noisy library's error",
    format_table(c(
      list(sizes = format_range(decades), samples = decades$samples),
      split(cells, paste0(noise$percentile, "th "))
    )),
    if (any(is_vague)) "  *: within the 95% interval of the measured percentile."
  )
}
