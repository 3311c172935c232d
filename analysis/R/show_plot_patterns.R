#' Plot predicted against measured patterns
#'
#' @param validation A validation from [validate()].
#' @return A ggplot, or `NULL` if the campaign has no patterns.
#' @export
plot_patterns <- function(validation) {
  rows <- validation$patterns
  if (!NROW(rows)) {
    return(NULL)
  }
  errors <- stats::setNames(
    list(rows$error, rows$plain_error, rows$default_error),
    c(judged_name(validation), "platform.xml", "SMPI's default model")
  )
  colours <- stats::setNames(COLOURS[c("red", "blue", "grey")], names(errors))
  errors <- Filter(length, errors)
  layers <- names(errors)
  titles <- sprintf("%s, %d ranks", rows$pattern, rows$ranks)
  rows$pattern <- factor(titles, unique(titles))
  spread <- 2 * pmin(rows$scatter, 0.45)
  points <- data.frame(
    rows[c("pattern", "size_bytes")],
    shape = ifelse(rows$verdict == UNJUDGED, 1, 16),
    low = 1 - spread, high = 1 + spread, layer = rep(layers, each = nrow(rows)),
    ratio = 1 + unlist(errors, use.names = FALSE)
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$size_bytes, .data$ratio)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      points[points$layer == layers[1] & !is.na(points$low), ],
      fill = "grey85"
    ) +
    ggplot2::geom_hline(yintercept = 1, colour = COLOURS[["grey"]]) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$layer), na.rm = TRUE) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$layer, shape = .data$shape), na.rm = TRUE) +
    ggplot2::scale_shape_identity() +
    ggplot2::scale_colour_manual(breaks = layers, values = colours) +
    ggplot2::facet_wrap("pattern", nrow = 2) +
    size_axis() +
    ggplot2::scale_y_log10("Predicted time / measured time") +
    ggplot2::labs(caption = paste(
      "A right prediction lies on the line at 1; the grey band is the measurement's own",
      "uncertainty.\nThe patterns were never fitted.",
      if (any(rows$verdict == UNJUDGED)) "Hollow points: the ranks lacked cores."
    )) +
    plot_theme()
}
