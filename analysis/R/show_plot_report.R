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
