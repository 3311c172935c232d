# The figures that only the report needs: residuals, regimes and the runs of a pool.

RESIDUAL_BINS_PER_DECADE <- 8

# The mean ratio of the typical samples to the model in narrow bins, none of which spans two pieces.
binned_residuals <- function(campaign, model, operation) {
  curve <- model$curves[[operation]]
  rows <- all_observations(campaign, operation)
  ratio <- rows$time_s / curve_times(list(curve), rows$size_bytes)[[1]]
  is_shown <- rows$size_bytes > 0 & (is_summary(campaign) | is_typical(ratio))
  size_bytes <- rows$size_bytes[is_shown]
  bin <- data.table::rleid(
    floor(log10(size_bytes) * RESIDUAL_BINS_PER_DECADE), piece_at(curve, size_bytes)
  )
  over <- function(values, summarise) as.vector(tapply(values, bin, summarise))
  data.frame(
    operation = titled(operation), size_bytes = exp(over(log(size_bytes), mean)),
    ratio = pmax(over(ratio[is_shown], mean), 0.01),
    margin = 2 * over(ratio[is_shown], stats::sd) / sqrt(tabulate(bin))
  )
}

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

regime_lines <- function(regimes) {
  laws <- list(
    mice = function(law, size_bytes) law$time_s,
    cats = function(law, size_bytes) law$factor_s * size_bytes^law$exponent,
    elephants = function(law, size_bytes) law$intercept_s + size_bytes / law$bandwidth_bytes_per_s
  )
  bind_rows(Map(function(regime, law) {
    size_bytes <- log_grid(law$from_bytes, law$to_bytes, per_decade = 20)
    time_s <- laws[[regime]](law, size_bytes)
    data.frame(regime, size_bytes, time_s)[time_s > 0, ]
  }, names(regimes), regimes))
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

# NULL for fewer than two runs.
plot_runs <- function(pool) {
  rows <- pool$spread
  if (length(unique(rows$run)) < 2) {
    return(NULL)
  }
  runs <- pool$runs[match(rows$run, pool$runs$run), ]
  is_pooled <- runs$use == "pooled"
  usual_s <- tapply(rows$time_s[is_pooled], rows$from_bytes[is_pooled], median)
  rows$ratio <- rows$time_s / as.vector(usual_s[as.character(rows$from_bytes)])
  faults <- sprintf("Left out: %s (%s)", runs$use, substr(runs$culprit, 1, 30))
  kinds <- unique(faults[!is_pooled])
  if (length(kinds) > 3) kinds <- unique(faults <- rep("Left out", nrow(rows)))
  rows$use <- factor(ifelse(is_pooled, "Pooled", faults), c("Pooled", kinds))
  ggplot2::ggplot(rows, ggplot2::aes(
    sqrt(.data$from_bytes * .data$to_bytes), .data$ratio,
    group = .data$run, colour = .data$use
  )) +
    ggplot2::geom_line(na.rm = TRUE) +
    ggplot2::geom_point(na.rm = TRUE) +
    ggplot2::scale_colour_manual(values = unname(COLOURS[c("blue", "red", "orange", "purple")])) +
    size_axis() +
    change_axis("One-way time against the median run") +
    ggplot2::labs(caption = wrap_caption(
      "Each line is a run, decade by decade. The width of the blue bundle is what another launch",
      "may bring; a line that leaves it at large sizes is a slower or faster path."
    )) +
    plot_theme()
}
