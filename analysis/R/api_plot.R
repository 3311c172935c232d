# Figures, for R's users. The methods of plot() lie with their classes, in show_plot_*.R.

#' Plot the residuals and the regimes
#'
#' `plot_residuals()` draws how far the measured times lie from the model's pieces, averaged in
#' narrow ranges of sizes. `plot_regimes()` draws the laws of mice, cats and elephants on the
#' one-way curve.
#'
#' @inheritParams plot_noise
#' @return A ggplot.
#' @examples
#' campaign <- example_campaign()
#' model <- fit_model(campaign)
#' plot_residuals(campaign, model)
#' plot_regimes(model)
#' @export
plot_residuals <- function(campaign, model) {
  operations <- fitted_operations(model)
  bins <- bind_rows(lapply(operations, binned_residuals, campaign = campaign, model = model))
  breaks <- coef(model, operations)
  breaks <- breaks[breaks$piece > 1, ]
  breaks$operation <- titled(breaks$operation)
  points <- if (is_summary(campaign)) "Rows of the table" else "Mean and its 95% interval"
  ggplot2::ggplot(bins, ggplot2::aes(.data$size_bytes, .data$ratio)) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$from_bytes, linetype = "Breakpoint"), breaks,
      colour = COLOURS[["orange"]]
    ) +
    ggplot2::geom_hline(yintercept = 1, linewidth = 0.3) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = pmax(.data$ratio - .data$margin, 0.1), ymax = .data$ratio + .data$margin),
      colour = COLOURS[["sky"]], na.rm = TRUE
    ) +
    ggplot2::geom_point(ggplot2::aes(colour = points), size = 1.2) +
    ggplot2::scale_colour_manual(values = COLOURS[["blue"]]) +
    ggplot2::facet_wrap("operation") +
    size_axis() +
    change_axis("Measured time against the model's") +
    ggplot2::coord_cartesian(ylim = range(0.9, 1.1, clamp(bins$ratio, 0.5, 2))) +
    ggplot2::labs(caption = wrap_caption(
      "The points should scatter around 0% without a shape. A run of points on one side, or a step",
      "between two breakpoints, is something that the pieces missed: pin a breakpoint there."
    )) +
    plot_theme()
}

#' @rdname plot_residuals
#' @export
plot_regimes <- function(model) {
  titles <- c(mice = "Mice: constant", cats = "Cats: power law", elephants = "Elephants: affine")
  colours <- c(stats::setNames(COLOURS[c("green", "orange", "purple")], titles), Pieces = "black")
  widths <- c(rep(3, length(model$regimes)), 0.5)
  laws <- regime_lines(model$regimes)
  pieces <- piece_lines(model)
  ggplot2::ggplot(mapping = ggplot2::aes(.data$size_bytes, .data$time_s)) +
    ggplot2::geom_line(ggplot2::aes(colour = titles[.data$regime]), laws, linewidth = 3) +
    ggplot2::geom_line(
      ggplot2::aes(group = .data$piece, colour = "Pieces"),
      pieces[pieces$operation == titled("pingpong"), ]
    ) +
    ggplot2::scale_colour_manual(
      values = colours, breaks = unname(c(titles[names(model$regimes)], "Pieces")),
      guide = ggplot2::guide_legend(override.aes = list(linewidth = widths))
    ) +
    size_axis() +
    time_axis("One-way time") +
    ggplot2::labs(caption = wrap_caption(
      "The thick laws are a summary to remember; the platform follows the thin pieces. Where the",
      "two part, the network has a step or a bend that a simple law cannot hold."
    )) +
    plot_theme()
}

#' Plot the noise
#'
#' Draws each sample's ratio to the model against its size, with the modes and the 10th to 90th
#' percentiles that the model records.
#'
#' @param campaign A campaign from [read_campaign()].
#' @param model Its model.
#' @return A ggplot.
#' @examples
#' campaign <- example_campaign()
#' plot_noise(campaign, fit_model(campaign))
#' @export
plot_noise <- function(campaign, model) {
  noise_of(model, "pingpong")
  samples <- plotted_samples(campaign, model)
  samples$ratio <- stats::ave(samples$ratio, samples$operation, FUN = clamp_ratios)
  bands <- noise_spans(model, function(noise) {
    data.frame(from_bytes = c(noise$bands$from_bytes), ratio = noise_quantiles(noise, c(0.1, 0.9)))
  })
  ggplot2::ggplot() +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$from_bytes, xmax = .data$to_bytes + 1, ymin = .data$ratio.1,
        ymax = .data$ratio.2, fill = "10th to 90th percentile"
      ), bands,
      alpha = 0.35
    ) +
    ggplot2::geom_point(
      ggplot2::aes(.data$size_bytes, .data$ratio, colour = "Samples"), samples,
      size = 0.4, alpha = 0.4
    ) +
    ggplot2::geom_segment(
      ggplot2::aes(
        .data$from_bytes, .data$ratio,
        xend = .data$to_bytes + 1, yend = .data$ratio, linewidth = .data$weight,
        colour = "Modes (thicker: more samples)"
      ),
      noise_spans(model, function(noise) noise$modes)
    ) +
    layer_colours(
      c(Samples = "grey", "Modes (thicker: more samples)" = "red"),
      shape = c(16, NA), linetype = 0:1, size = 2
    ) +
    ggplot2::scale_fill_manual(values = COLOURS[["sky"]]) +
    ggplot2::scale_linewidth(range = c(0.2, 1.3), limits = 0:1, guide = "none") +
    ggplot2::facet_wrap("operation", scales = "free_y") +
    size_axis() +
    ratio_axis() +
    ggplot2::labs(caption = wrap_caption(
      "One thin cloud at 1\u00d7 is a quiet piece. Two lines in a piece are two modes: its",
      "messages take either time, and the model gives their mean. Points far above are the tail;",
      "the farthest are drawn at the edge."
    )) +
    plot_theme()
}

#' Plot the samples in the order of time
#'
#' Draws each ping-pong's ratio to the model against the time of the run, and marks the episodes of
#' disturbance that the model records.
#'
#' @inheritParams plot_noise
#' @return A ggplot.
#' @examples
#' campaign <- example_campaign()
#' plot_time_order(campaign, fit_model(campaign))
#' @export
plot_time_order <- function(campaign, model) {
  curve <- model$curves$pingpong
  observed <- observations(campaign, "pingpong", held_out = FALSE)
  samples <- data.frame(
    start_s = observed$start_s, messages = message_class(curve, observed$size_bytes),
    ratio = clamp_ratios(exp(curve_residuals(observed, curve)))
  )
  samples <- thin_rows(samples[order(samples$start_s), ], 2 * MOST_PLOTTED_POINTS)
  moments <- data.table::rbindlist(class_moments(observed, curve), idcol = "messages")
  in_panels <- \(rows) replace(rows, "messages", list(factor(rows$messages, MESSAGE_CLASSES)))
  colours <- c("Ping-pongs" = "grey", "Their level, moment by moment" = "blue")
  colours <- colours[c(TRUE, nrow(moments) > 0)]
  bursts <- model$steadiness$bursts
  ggplot2::ggplot() +
    list(if (NROW(bursts)) {
      ggplot2::geom_rect(
        ggplot2::aes(xmin = .data$from_s, xmax = .data$to_s, fill = "Episode of disturbance"),
        in_panels(bursts),
        ymin = -Inf, ymax = Inf, alpha = 0.45
      )
    }) +
    ggplot2::geom_point(
      ggplot2::aes(.data$start_s, .data$ratio, colour = names(colours)[1]), samples,
      size = 0.5, alpha = 0.45
    ) +
    list(if (nrow(moments)) {
      ggplot2::geom_line(
        ggplot2::aes((.data$from_s + .data$to_s) / 2, exp(.data$level), colour = names(colours)[2]),
        in_panels(as.data.frame(moments))
      )
    }) +
    layer_colours(colours) +
    ggplot2::scale_fill_manual(values = COLOURS[["orange"]]) +
    ggplot2::facet_wrap("messages", ncol = 1, scales = "free_y") +
    ggplot2::scale_x_continuous("Time since the start of the run (s)") +
    ratio_axis() +
    ggplot2::labs(caption = wrap_caption(
      "On a steady machine the line is flat. A slope or a step is drift, and a short hump is an",
      "episode. Sizes are shuffled, so both widen the intervals but do not bend the curves. Large",
      "messages are those that take three times as long as the smallest, or more."
    )) +
    plot_theme()
}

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
      if (any(rows$verdict == UNJUDGED)) "Hollow points: oversubscribed cores."
    )) +
    plot_theme()
}

#' Plot a model's collectives
#'
#' Draws each collective's measured times, what its algorithms give without a correction, and where
#' they switch.
#'
#' @param model A model from [fit_model()].
#' @return A ggplot, or `NULL` if no collective was calibrated.
#' @export
plot_collectives <- function(model) {
  table <- model$collectives$table
  if (is.null(table)) {
    return(NULL)
  }
  switches <- bind_rows(lapply(split(table, table$operation), function(rows) {
    algorithm_starts(largest_layout(rows))[-1, ]
  }))
  # The fullest layout of each number of nodes: more would hide each other.
  rows <- table[!is.na(table$measured_s), ]
  rows <- rows[rows$ranks_per_node == stats::ave(rows$ranks_per_node, rows$nodes, FUN = max), ]
  rows$layout <- in_order(sprintf("%.0f x %.0f ranks", rows$nodes, rows$ranks_per_node))
  rows$from_bytes <- pmax(rows$from_bytes, 8)
  is_barrier <- rows$operation == "barrier"
  ggplot2::ggplot(rows, ggplot2::aes(.data$from_bytes, colour = .data$layout)) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$from_bytes), switches,
      colour = COLOURS[["grey"]], linetype = "dashed"
    ) +
    ggplot2::geom_line(ggplot2::aes(y = .data$modelled_s), rows[!is_barrier, ]) +
    ggplot2::geom_point(ggplot2::aes(y = .data$modelled_s), rows[is_barrier, ], shape = 3) +
    ggplot2::geom_point(ggplot2::aes(y = .data$measured_s), size = 1.2) +
    ggplot2::scale_colour_manual(values = rep_len(unname(COLOURS[-1]), nlevels(rows$layout))) +
    ggplot2::facet_wrap("operation", scales = "free_y") +
    size_axis("Size of the vector, or of one rank's block") +
    time_axis("Time of the slowest rank") +
    ggplot2::labs(caption = paste(
      "Points: measured. Lines and crosses: the chosen algorithms, before the correction that",
      "closes the gap.\nDashed: where the algorithm switches."
    )) +
    plot_theme()
}
