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

# With their titles, for a table or a legend.
swept_labels <- function(rows, columns) {
  labels <- lapply(columns, \(name) paste(SWEPT_TITLES[[name]], swept_format(name)(rows[[name]])))
  if (length(labels)) do.call(paste, c(labels, sep = ", "))
}

EXPLAINED_TITLES <- c(
  load_balance = "load balance", serialization_efficiency = "serialisation",
  transfer_efficiency = "transfer"
)

sweep_columns <- function(rows) {
  swept <- swept_columns(rows)
  cells <- lapply(swept, function(column) swept_format(column)(rows[[column]]))
  known <- function(text, otherwise = "-") replace(text, is.na(rows$predicted_s), otherwise)
  explained <- intersect(names(EXPLAINED_TITLES), names(rows))
  is_scaled <- !is.null(scaled_column(rows))
  Filter(length, c(
    stats::setNames(cells, SWEPT_TITLES[swept]),
    list(
      predicted = known(format_seconds(rows$predicted_s), "failed"),
      range = known(paste(format_seconds(rows$low_s), "to", format_seconds(rows$high_s))),
      "in MPI" = if (!length(explained)) format_percent(rows$mpi_share),
      speedup = known(three_digits(rows$speedup)),
      ideal = if (is_scaled) known(three_digits(rows$ideal_speedup)),
      efficiency = if (is_scaled) format_percent(rows$efficiency),
      "node-hours" = known(format_node_hours(rows$node_hours))
    ),
    stats::setNames(lapply(rows[explained], format_percent), EXPLAINED_TITLES[explained])
  ))
}

# Columns that follow from the others give way to the efficiencies, so that a line fits the screen.
format_sweep <- function(rows) {
  columns <- sweep_columns(rows)
  if (any(EXPLAINED_TITLES %in% names(columns))) columns[c("ideal", "node-hours")] <- NULL
  format_table(columns, left = NULL)
}

format_node_hours <- function(hours) {
  ifelse((hours < 1e-3) %in% TRUE, sprintf("%.2e", hours), three_digits(hours))
}

say_layout <- function(rows) {
  plural <- \(count, word) paste0(format_count(count), " ", word, ifelse(count == 1, "", "s"))
  paste(plural(rows$ranks, "rank"), "on", plural(rows$nodes, "node"))
}

say_efficient <- function(rows) {
  best <- largest_efficient(rows)
  networks <- swept_labels(best, intersect(swept_columns(rows), c("latency_s", "bytes_per_s")))
  largest <- max(rows[[scaled_column(rows)]])
  outcome <- ifelse(
    best$ideal_speedup == 1, "the smallest tried",
    paste(format_percent(best$efficiency), "efficient")
  )
  is_largest <- best[[scaled_column(rows)]] == largest
  paste0(
    say_layout(best), " (", outcome, ifelse(is_largest, ", and the largest tried", ""), ")",
    if (length(networks)) paste(" with", networks)
  )
}

# `is_assumed` says that the user did not name the kind of scaling.
say_scaling_kind <- function(rows, growth, is_assumed) {
  kind <- if (is.null(growth)) {
    "Strong scaling: the problem stays the same."
  } else {
    sprintf("Weak scaling: the problem grows with the %s, and the speedup counts that.", growth)
  }
  may_grow <- is_assumed && is.null(growth) && isTRUE(work_exponent(rows) > 0.75)
  paste(collapse = " ", c(kind, if (may_grow) {
    sprintf(paste(
      "But each rank's computing hardly shrinks. If the arguments give the size per rank, use",
      "--scaling weak, whose answer is %s."
    ), say_efficient(with_scaling(rows, "ranks"))[1])
  }))
}

efficient_heading <- function() {
  sprintf("Largest layout that is at least %.0f%% efficient:", 100 * EFFICIENT)
}

format_scaling <- function(rows, growth, is_assumed) {
  if (is.null(scaled_column(rows)) || all(is.na(rows$predicted_s))) {
    return(NULL)
  }
  answers <- shortened(say_efficient(rows), 4)
  heading <- efficient_heading()
  c(
    format_paragraph(say_scaling_kind(rows, growth, is_assumed), 0),
    if (length(answers) > 1) {
      c(heading, paste0("  ", answers))
    } else {
      format_paragraph(paste0(heading, " ", answers, "."), 0)
    }
  )
}

SCALING_PANELS <- c(
  predicted_s = "Run time (s)", speedup = "Speedup", efficiency = "Efficiency (%)",
  node_hours = "Node-hours"
)

# A row for each point and panel: its `value`, the ends of its range, and the `ideal` value.
scaling_panels <- function(rows) {
  is_scaled <- !is.null(scaled_column(rows))
  ideal <- list(
    predicted_s = rows$predicted_s * rows$efficiency, speedup = rows$ideal_speedup,
    efficiency = 100, node_hours = rows$node_hours * rows$efficiency
  )
  rows$efficiency <- 100 * rows$efficiency
  panels <- if (is_scaled) names(SCALING_PANELS) else c("predicted_s", "speedup")
  bind_rows(lapply(panels, function(name) {
    # The errors of two points go together, so their ratio's range is not known.
    is_time <- name %in% c("predicted_s", "node_hours")
    end <- \(end_s) if (is_time) rows[[name]] * end_s / rows$predicted_s else NA_real_
    data.frame(
      x = rows$x, line = rows$line, panel = factor(SCALING_PANELS[[name]], SCALING_PANELS),
      value = rows[[name]], low = end(rows$low_s), high = end(rows$high_s),
      ideal = as.numeric(ideal[[name]])
    )
  }))
}

# The first column that varies is the axis, and the others make a line each.
plot_sweep <- function(rows) {
  swept <- swept_columns(rows)
  rows$line <- in_order(swept_labels(rows, swept[-1]) %||% "predicted")
  rows$x <- rows[[swept[1]]]
  is_scaled <- !is.null(scaled_column(rows))
  points <- scaling_panels(rows)
  points <- points[(points$value > 0) %in% TRUE, ]
  threshold <- data.frame(panel = factor(SCALING_PANELS[["efficiency"]], SCALING_PANELS))
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$value, colour = .data$line)) +
    (if (is_scaled) {
      list(
        ggplot2::geom_line(ggplot2::aes(y = .data$ideal), linetype = "dashed", alpha = 0.6),
        ggplot2::geom_hline(
          ggplot2::aes(yintercept = 100 * EFFICIENT), threshold,
          linetype = "dotted"
        )
      )
    }) +
    ggplot2::geom_line() +
    ggplot2::geom_linerange(ggplot2::aes(ymin = .data$low, ymax = .data$high), na.rm = TRUE) +
    ggplot2::geom_point() +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    ggplot2::scale_x_log10(
      tools::toTitleCase(SWEPT_TITLES[[swept[1]]]),
      breaks = unique(rows$x), minor_breaks = NULL, labels = label_with(swept_format(swept[1])),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::scale_y_log10(
      NULL,
      breaks = \(ends) grDevices::axisTicks(log10(ends), log = TRUE), minor_breaks = NULL,
      labels = label_with(\(values) sprintf("%.4g", values))
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = if (length(swept) > 1) "top" else "none") +
    ggplot2::labs(caption = paste(
      "Bars: each prediction's range.",
      if (is_scaled) sprintf("Dashed: ideal scaling. Dotted: %.0f%% efficient.", 100 * EFFICIENT)
    ))
}
