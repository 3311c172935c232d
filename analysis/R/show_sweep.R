# A sweep of simulations, as a table and as a scaling plot.

SWEPT_TITLES <- c(
  nodes = "nodes", ranks_per_node = "ranks per node", latency_s = "latency",
  bytes_per_s = "bandwidth"
)

swept_format <- function(column) {
  switch(column, latency_s = format_seconds, bytes_per_s = format_rate, format_whole)
}

# The columns that vary; at least the nodes.
swept_columns <- function(rows) {
  varies <- vapply(rows[names(SWEPT_TITLES)], \(values) length(unique(values)) > 1, TRUE)
  if (any(varies)) names(which(varies)) else "nodes"
}

format_sweep <- function(rows) {
  swept <- swept_columns(rows)
  cells <- lapply(swept, function(column) swept_format(column)(rows[[column]]))
  known <- function(text) replace(text, is.na(rows$predicted_s), "failed")
  format_table(left = NULL, c(stats::setNames(cells, SWEPT_TITLES[swept]), list(
    predicted = known(format_seconds(rows$predicted_s)),
    range = known(paste(format_seconds(rows$low_s), "to", format_seconds(rows$high_s))),
    "in MPI" = format_percent(rows$mpi_share)
  )))
}

# The first column that varies is the axis, and the others make a line each.
plot_sweep <- function(rows) {
  swept <- swept_columns(rows)
  rows <- rows[!is.na(rows$predicted_s), ]
  labels <- lapply(swept[-1], function(column) {
    paste(SWEPT_TITLES[[column]], swept_format(column)(rows[[column]]))
  })
  rows$line <- in_order(if (length(labels)) do.call(paste, c(labels, sep = ", ")) else "predicted")
  rows$computing_s <- pmax(rows$computing_s, min(rows$low_s) / 100)
  rows$x <- rows[[swept[1]]]
  ggplot2::ggplot(rows, ggplot2::aes(.data$x, .data$predicted_s, colour = .data$line)) +
    ggplot2::geom_line() +
    ggplot2::geom_line(ggplot2::aes(y = .data$computing_s), linetype = "dotted") +
    ggplot2::geom_pointrange(ggplot2::aes(ymin = .data$low_s, ymax = .data$high_s), size = 0.3) +
    ggplot2::scale_x_log10(
      tools::toTitleCase(SWEPT_TITLES[[swept[1]]]),
      breaks = unique(rows$x), minor_breaks = NULL, labels = label_with(swept_format(swept[1]))
    ) +
    time_axis("Run time") +
    plot_theme() +
    ggplot2::labs(caption = "Bars: each prediction's range. Dotted: the mean computing per rank.")
}
