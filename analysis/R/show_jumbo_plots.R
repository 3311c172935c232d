plot_probes <- function(jumbo) {
  layers <- c(quiet = "Alone", elephant = "Beside an elephant")
  rows <- jumbo[
    is_probe(jumbo$traffic) & jumbo$test %in% names(layers) & jumbo$destination == 1,
  ]
  rows <- thin_rows(rows, MOST_PLOTTED_POINTS)
  rows$layer <- layers[as.character(rows$test)]
  ggplot2::ggplot(rows, ggplot2::aes(.data$size_bytes, .data$duration_s, colour = .data$layer)) +
    ggplot2::geom_point(size = 1, alpha = 0.6) +
    ggplot2::scale_colour_manual(values = stats::setNames(COLOURS[c("blue", "red")], layers)) +
    size_axis() +
    time_axis("Round trip") +
    ggplot2::labs(
      caption = "The gap between the two clouds is the time spent in the elephant's queue."
    ) +
    plot_theme()
}

# Bars of total rates; a diamond marks what would be reached if nothing were shared.
plot_rates <- function(rows, names, unshared, caption) {
  rows$name <- factor(names, rev(unique(names)))
  rows$unshared <- unshared
  layers <- c("Measured, with its 95% interval", "If nothing were shared")
  ggplot2::ggplot(rows, ggplot2::aes(y = .data$name)) +
    ggplot2::geom_col(ggplot2::aes(.data$loaded, fill = layers[1]), width = 0.6) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$quiet * .data$low, xmax = .data$quiet * .data$high),
      na.rm = TRUE
    ) +
    ggplot2::geom_point(ggplot2::aes(.data$unshared, colour = layers[2]), shape = 18, size = 4) +
    ggplot2::scale_fill_manual(values = COLOURS[["sky"]]) +
    ggplot2::scale_colour_manual(values = COLOURS[["red"]]) +
    ggplot2::scale_x_continuous("Total rate", labels = label_with(format_rate)) +
    ggplot2::labs(y = NULL, caption = caption) +
    plot_theme()
}

plot_shares <- function(summary) {
  rows <- rbind(jumbo_rows(summary, "pairs"), jumbo_rows(summary, "duplex"))
  is_duplex <- rows$test == "duplex"
  rows <- rbind(replace(rows[1, ], c("loaded", "low", "high"), list(rows$quiet[1], NA, NA)), rows)
  names <- ifelse(is_duplex, EXCHANGE_TITLES[rows$traffic[-1]], paste(rows$flows[-1], "elephants"))
  plot_rates(
    rows, c("One elephant", names), rows$quiet * c(1, ifelse(is_duplex, 2, rows$flows[-1])),
    "A bar no longer than one elephant's means that the flows split one link."
  )
}

plot_switch <- function(summary, metadata) {
  rows <- jumbo_rows(summary, "switch")
  names <- pairing_names(rows, metadata, "\n")
  plot_rates(rows, names, rows$quiet, "A bar that stops short of its diamond shows a shared link.")
}

plot_cats_on_cats <- function(summary) {
  ggplot2::ggplot(jumbo_rows(summary, "cats"), ggplot2::aes(100 * .data$rival_load, .data$ratio)) +
    ggplot2::geom_hline(yintercept = 1, colour = COLOURS[["grey"]]) +
    ggplot2::geom_line(colour = COLOURS[["blue"]]) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      colour = COLOURS[["blue"]], na.rm = TRUE
    ) +
    ggplot2::scale_y_log10("Round trip, loaded / quiet") +
    ggplot2::labs(
      x = "The rival's load (% of one elephant's rate)",
      caption = "How a zoo of cats slows down as another pauses less. Bars are 95% intervals."
    ) +
    plot_theme()
}
