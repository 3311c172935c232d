# Figures of a model, of its noise and of its steadiness.

wrap_caption <- function(...) paste(strwrap(paste(...), 125), collapse = "\n")

# Up to `most` single samples of each operation, with their ratio to the model.
plotted_samples <- function(campaign, model, most = MOST_PLOTTED_POINTS) {
  bind_rows(lapply(fitted_operations(model), function(operation) {
    rows <- thin_rows(observations(campaign, operation, held_out = FALSE, collapse = FALSE), most)
    rows$ratio <- rows$time_s / curve_times(model$curves[operation], rows$size_bytes)[[1]]
    data.frame(operation = titled(operation), rows)[rows$size_bytes > 0 & rows$time_s > 0, ]
  }))
}

# The rare samples that are far off would flatten the rest, so they are drawn at the edge.
clamp_ratios <- function(ratio) {
  ends <- quantile(ratio, c(0.003, 0.997), names = FALSE)
  clamp(ratio, max(ends[1] / 1.05, 0.2), min(ends[2] * 1.05, 10))
}

ratio_axis <- function() {
  ggplot2::scale_y_log10(
    "Measured time / model's time",
    labels = label_with(function(ratio) paste0(three_digits(ratio), "\u00d7"))
  )
}

layer_colours <- function(colours, ...) {
  ggplot2::scale_colour_manual(
    breaks = names(colours), values = stats::setNames(COLOURS[colours], names(colours)),
    guide = ggplot2::guide_legend(order = 1, override.aes = list(alpha = 1, ...))
  )
}

#' Plot a model
#'
#' Draws each operation's pieces on log axes, with the 95% intervals of the times and of the
#' breakpoints.
#'
#' @param x A model from [fit_model()] or [read_model()].
#' @param campaign Its campaign, to draw the samples too; or `NULL`.
#' @param ... Not used.
#' @return A ggplot.
#' @examples
#' campaign <- example_campaign()
#' plot(fit_model(campaign), campaign)
#' @export
plot.smpizoo_model <- function(x, campaign = NULL, ...) {
  lines <- piece_lines(x)
  lines <- lines[lines$operation %in% titled(fitted_operations(x)), ]
  operation <- names(OPERATION_TITLES)[as.integer(lines$operation)]
  size_bytes <- clamp(lines$size_bytes, x$range_bytes[1], x$range_bytes[2])
  bounds <- predict(x, size_bytes, operation, "confidence")
  lines$low_s <- pmax(bounds$low_s, lines$time_s / 3)
  lines$high_s <- pmin(bounds$high_s, lines$time_s * 3)
  breaks <- stats::na.omit(confint(x, "from_bytes"))
  breaks$operation <- titled(breaks$operation)
  colours <- c(Samples = "grey", Pieces = "blue")[c(!is.null(campaign), TRUE)]
  fills <- c("95% interval of the time" = "sky", "95% interval of a breakpoint" = "orange")
  ggplot2::ggplot(lines, ggplot2::aes(.data$size_bytes, .data$time_s)) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$low / 1.01, xmax = .data$high * 1.01, fill = names(fills)[2]),
      breaks,
      ymin = -Inf, ymax = Inf, alpha = 0.3, inherit.aes = FALSE
    ) +
    list(if (!is.null(campaign)) {
      ggplot2::geom_point(
        ggplot2::aes(colour = "Samples"), plotted_samples(campaign, x),
        size = if (is_summary(campaign)) 2.5 else 0.4, alpha = 0.35
      )
    }) +
    ggplot2::geom_ribbon(
      ggplot2::aes(
        ymin = .data$low_s, ymax = .data$high_s, group = .data$piece, fill = names(fills)[1]
      ),
      lines[!is.na(lines$low_s), ],
      alpha = 0.6
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = "Pieces", group = .data$piece), linewidth = 0.6) +
    layer_colours(colours) +
    ggplot2::scale_fill_manual(values = stats::setNames(COLOURS[fills], names(fills))) +
    ggplot2::facet_wrap("operation", scales = "free_y") +
    size_axis() +
    time_axis() +
    ggplot2::labs(caption = if (is.null(x$uncertainty)) {
      "The pieces should pass through the table's rows. A gap between two pieces is a jump."
    } else {
      wrap_caption(
        "Each piece is affine in the size. A thin orange line is a sharp jump; a wide band is a",
        "bend that the samples cannot place. Where the blue band shows, more samples would help."
      )
    }) +
    plot_theme()
}

# The rows of a table of the noise, each with the sizes that its piece or band spans.
noise_spans <- function(model, table) {
  bind_rows(lapply(names(model$noise), function(operation) {
    rows <- table(model$noise[[operation]])
    spans <- list(from_bytes = unique(rows$from_bytes))
    ends <- piece_ends(spans, pmax(model$range_bytes, 1))[piece_at(spans, rows$from_bytes), ]
    data.frame(operation = titled(operation), ends, rows[names(rows) != "from_bytes"])
  }))
}
