MOST_PLOTTED_POINTS <- 3000

# Points along each piece, grouped so that a jump stays a gap.
piece_lines <- function(model) {
  range_bytes <- pmax(model$range_bytes, 1)
  bind_rows(lapply(fitted_operations(model), function(operation) {
    curve <- model$curves[[operation]]
    breaks <- curve_breaks(curve)
    size_bytes <- sort(c(log_grid(range_bytes[1], range_bytes[2], 30), breaks, breaks - 0.01))
    data.frame(
      operation = titled(operation), size_bytes, piece = piece_at(curve, size_bytes),
      time_s = pmax(curve_time(curve, size_bytes), SHORTEST_TIME_S)
    )
  }))
}

#' Plot a validation
#'
#' Draws the held-out samples, the model's pieces and the simulated times, on log axes.
#'
#' @param x A validation from [validate()].
#' @param ... Not used.
#' @return A ggplot.
#' @export
plot.smpizoo_validation <- function(x, ...) {
  by_operation <- split(x$replayed, x$replayed$operation)
  rows <- bind_rows(lapply(by_operation, thin_rows, MOST_PLOTTED_POINTS))
  rows <- rows[rows$size_bytes > 0 & rows$time_s > 0, ]
  rows$operation <- titled(rows$operation)
  samples <- if (x$is_summary) "Rows of the table" else "Held-out samples"
  layers <- c(samples, "Model's pieces", "SimGrid")
  ggplot2::ggplot(rows, ggplot2::aes(.data$size_bytes, .data$time_s)) +
    ggplot2::geom_point(
      ggplot2::aes(colour = layers[1]),
      size = if (x$is_summary) 3 else 0.5, alpha = 0.45
    ) +
    ggplot2::geom_line(
      ggplot2::aes(colour = layers[2], group = .data$piece), piece_lines(x$model),
      linewidth = 1.6
    ) +
    ggplot2::geom_line(ggplot2::aes(y = .data$simulated_s, colour = layers[3]), linewidth = 0.6) +
    ggplot2::scale_colour_manual(
      breaks = layers, values = stats::setNames(COLOURS[c("grey", "sky", "red")], layers),
      guide = ggplot2::guide_legend(override.aes = list(
        shape = c(16, NA, NA), linetype = c(0, 1, 1), linewidth = c(0, 1.6, 0.6), size = 2,
        alpha = 1
      ))
    ) +
    ggplot2::facet_wrap("operation", scales = "free_y") +
    size_axis() +
    time_axis() +
    ggplot2::labs(caption = paste(
      "SimGrid should run along the pieces, and the pieces through the samples.\nWhere it leaves",
      "them for a send or a late receive, the calls overlap, which a plain file cannot express."
    )) +
    plot_theme()
}
