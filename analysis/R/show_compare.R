LARGEST_SHARP_NOISE <- 0.1

# Whether each of `rows` shares sizes with a difference of its operation.
touches_difference <- function(rows, differences) {
  mapply(function(operation, from_bytes, to_bytes) {
    any(
      differences$operation == operation & differences$from_bytes < to_bytes &
        differences$to_bytes > from_bytes
    )
  }, rows$operation, rows$from_bytes, rows$to_bytes, USE.NAMES = FALSE)
}

format_decades <- function(baseline) {
  rows <- baseline$decades
  format_table(left = c("operation", "sizes", " "), list(
    operation = ifelse(duplicated(rows$operation), "", rows$operation), sizes = format_range(rows),
    baseline = format_seconds(rows$baseline_s), this = format_seconds(rows$time_s),
    change = format_signed_percent(rows$change), noise = format_percent(rows$noise),
    " " = ifelse(touches_difference(rows, baseline$differences), "*", "")
  ))
}

format_differences <- function(differences) {
  sprintf(
    "- %s from %s: %s%s (%s to %s; noise explains %s)", differences$operation,
    format_range(differences), format_change(differences$change),
    ifelse(differences$against == "neighbours", ", relative to the sizes beside it", ""),
    format_seconds(differences$baseline_s), format_seconds(differences$time_s),
    format_percent(differences$noise)
  )
}

# "No difference" must not pass for "the same" when the launches could not have shown one.
format_blindness <- function(baseline) {
  noise <- min(baseline$decades$noise, baseline$cells$noise)
  if (noise > LARGEST_SHARP_NOISE) {
    sprintf(
      "These launches are too short or too disturbed to show a change of less than %s at any size.",
      format_percent(noise)
    )
  }
}

format_baseline <- function(baseline, judged) {
  count <- length(baseline$launches)
  c(
    sprintf("%s against %s", judged, list_some(baseline$launches)),
    format_decades(baseline),
    format_paragraph(c(
      "noise: the largest change that the samples and the launches' own variation explain.",
      if (nrow(baseline$differences)) "*: shares sizes with a difference listed below.",
      baseline$notes,
      if (count < 3) {
        sprintf(
          "With %s, the variation between launches is mostly guessed from that within them. %s",
          c("one launch as the baseline", "two launches as the baseline")[count],
          "Three or more measure it."
        )
      }
    )),
    format_paragraph(format_blindness(baseline), indent = 0),
    if (nrow(baseline$differences)) {
      c("Beyond the noise:", format_paragraph(format_differences(baseline$differences)))
    },
    ""
  )
}

#' @export
format.smpizoo_comparison <- function(x, ...) {
  has_changed <- any(vapply(x$baselines, function(baseline) nrow(baseline$differences) > 0, TRUE))
  c(
    unlist(lapply(x$baselines, format_baseline, x$judged)),
    if (has_changed) {
      "Result: they differ"
    } else if (x$differs) {
      "Result: they differ, in the baseline's hosts named above"
    } else {
      sprintf("Result: no difference beyond the noise and %g%%", 100 * x$tolerance)
    }
  )
}

#' @export
print.smpizoo_comparison <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# For ratios, labelled as changes in percent.
change_axis <- function(name) {
  breaks <- function(ends) {
    if (ends[2] / ends[1] > 4) grDevices::axisTicks(log10(ends), log = TRUE) else pretty(ends, 5)
  }
  label <- function(ratio) {
    percent <- sub("^[+-]0%", "0%", sprintf("%+.0f%%", 100 * (ratio - 1)))
    ifelse(ratio > 3 | ratio < 0.1, paste0(three_digits(ratio), "\u00d7"), percent)
  }
  ggplot2::scale_y_log10(name, breaks = breaks, minor_breaks = NULL, labels = label_with(label))
}

#' @rdname compare_campaigns
#' @export
plot.smpizoo_comparison <- function(x, ...) {
  labels <- make.unique(vapply(x$baselines, function(one) list_some(basename(one$launches), 3), ""))
  stacked <- function(table) {
    rows <- bind_rows(Map(function(one, label) {
      cbind(one[[table]], baseline = rep(paste("against", label), nrow(one[[table]])))
    }, x$baselines, labels))
    replace(rows, "operation", list(titled(rows$operation)))
  }
  cells <- stacked("cells")
  cells$reach <- 1 + ifelse(cells$change < 0, cells$noise / (1 - cells$noise), cells$noise)
  # One very noisy cell must not flatten the others.
  limits <- range(1 + cells$change, clamp(1.1 * median(cells$reach), 1.15, 2)^c(-1, 1))
  layers <- c("Noise", "Difference beyond the noise")
  span <- ggplot2::aes(xmin = .data$from_bytes, xmax = .data$to_bytes, fill = layers[2])
  ggplot2::ggplot(cells) +
    ggplot2::geom_rect(span, stacked("differences"), ymin = -Inf, ymax = Inf, alpha = 0.3) +
    ggplot2::geom_rect(alpha = 0.35, ggplot2::aes(
      xmin = .data$from_bytes, xmax = .data$to_bytes, ymin = 1 / pmin(.data$reach, 1e3),
      ymax = pmin(.data$reach, 1e3), fill = layers[1]
    )) +
    ggplot2::geom_hline(yintercept = 1, linewidth = 0.3) +
    ggplot2::geom_segment(linewidth = 1, ggplot2::aes(
      .data$from_bytes, 1 + .data$change,
      xend = .data$to_bytes, yend = 1 + .data$change, colour = "Change"
    )) +
    ggplot2::scale_fill_manual(
      values = stats::setNames(COLOURS[c("grey", "orange")], layers), breaks = layers
    ) +
    ggplot2::scale_colour_manual(values = COLOURS[["blue"]]) +
    ggplot2::facet_wrap(
      c(if (length(labels) > 1) "baseline", "operation"),
      ncol = if (length(labels) > 1) length(unique(cells$operation))
    ) +
    size_axis() +
    change_axis("Change of the time") +
    ggplot2::coord_cartesian(ylim = limits) +
    ggplot2::labs(
      title = paste(basename(x$judged), "against", list_some(labels, 2)),
      caption = wrap_caption(
        "Above 0% is slower. A line that leaves the grey band is more than noise. A range can",
        "also differ as a whole, or from the sizes beside it, while each line stays inside."
      )
    ) +
    plot_theme()
}

SETUP_TITLES <- c(
  setting = "Setting", transport = "Transport", hosts = "Hosts",
  threshold = "Sends wait for the receiver from (bytes)"
)

baseline_notes <- function(baseline) {
  side <- function(name) vapply(baseline$setup, function(sides) list_some(sides[[name]]), "")
  runs <- baseline$verdicts
  is_disputed <- runs$use == "pooled" & nzchar(runs$note)
  c(
    sprintf(
      "%s: %s; the baseline has %s.", SETUP_TITLES[names(baseline$setup)], side("judged"),
      side("baseline")
    ),
    sprintf("In the baseline: %s", c(
      fault_sentences(runs),
      sprintf("It disagrees with itself: %s is %s.", runs$run, runs$note)[is_disputed]
    ))
  )
}
