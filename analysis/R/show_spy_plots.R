MOST_MATRIX_SIDE <- 128

whole_breaks <- function(limits) unique(pmax(floor(pretty(limits, 8)), 0))

# In a large world, a cell stands for a block of ranks.
plot_spy_matrix <- function(log) {
  ranks <- metadata_number(log$metadata, "Ranks")
  block <- ceiling(ranks / MOST_MATRIX_SIDE)
  centre <- function(rank) rank %/% block * block + (block - 1) / 2
  pairs <- data.frame(
    source = centre(log$messages$source), destination = centre(log$messages$destination)
  )
  cells <- stats::aggregate(log$messages["bytes"], pairs, sum)
  limits <- c(0, ceiling(ranks / block) * block) - 0.5
  labels <- ggplot2::aes(label = format_bytes(.data$bytes))
  ggplot2::ggplot(cells, ggplot2::aes(.data$destination, .data$source)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$bytes), width = block, height = block) +
    (if (ranks <= 8) ggplot2::geom_text(labels, size = 3.2)) +
    ggplot2::scale_fill_gradient(
      low = "#deebf7", high = if (ranks <= 8) COLOURS[["sky"]] else "#08306b", limits = c(0, NA),
      labels = label_with(format_bytes)
    ) +
    ggplot2::scale_x_continuous("Destination rank", breaks = whole_breaks) +
    ggplot2::scale_y_reverse("Source rank", breaks = whole_breaks) +
    ggplot2::coord_fixed(xlim = limits, ylim = rev(limits), expand = FALSE) +
    plot_theme() +
    ggplot2::theme(legend.position = "right", panel.grid = ggplot2::element_blank()) +
    ggplot2::labs(caption = paste0(
      "Bytes sent point to point; white pairs exchanged nothing.",
      if (block > 1) sprintf(" A cell is %d by %d ranks.", block, block)
    ))
}

plot_spy_load <- function(log) {
  load <- spy_load(log$load)
  panels <- list(
    "Point to point, MB/s" = load$bytes_per_s / 1e6, "Messages/s" = load$messages_per_s,
    "Collectives, MB/s" = load$collective_bytes_per_s / 1e6, "In MPI, %" = 100 * load$mpi_share
  )
  values <- data.frame(time_s = load$time_s, utils::stack(panels))
  ggplot2::ggplot(values, ggplot2::aes(.data$time_s, .data$values)) +
    ggplot2::geom_col(width = 2 * load$time_s[1], fill = COLOURS[["blue"]], position = "identity") +
    ggplot2::facet_wrap("ind", ncol = 1, scales = "free_y") +
    ggplot2::scale_y_continuous(NULL, labels = label_with(three_digits), n.breaks = 4) +
    plot_theme() +
    ggplot2::labs(
      x = "Seconds since MPI_Init",
      caption = "All ranks together. A message counts when the call that sends it returns."
    )
}

plot_spy_shares <- function(log) {
  ranks <- log$ranks
  parts <- data.frame(rank = ranks$rank, utils::stack(list(
    "outside MPI" = ranks$span_s - ranks$mpi_s, "in MPI" = ranks$mpi_s
  )))
  ggplot2::ggplot(parts, ggplot2::aes(.data$rank, .data$values, fill = .data$ind)) +
    ggplot2::geom_col(width = if (nrow(ranks) > 64) 1 else 0.8) +
    ggplot2::scale_fill_manual(values = unname(COLOURS[c("grey", "red")])) +
    ggplot2::scale_x_continuous("Rank", breaks = whole_breaks) +
    plot_theme() +
    ggplot2::labs(
      y = "Seconds",
      caption = "The rank with least time in MPI is the one that the others wait for."
    )
}

plot_spy_sizes <- function(summary) {
  sizes <- summary$log$sizes
  share <- function(column) 100 * sizes[[column]] / max(sum(sizes[[column]]), 1e-9)
  points <- data.frame(
    size_bytes = pmax(sizes$bytes / sizes$messages, 1), kind = sizes$kind,
    utils::stack(
      list(Messages = share("messages"), Bytes = share("bytes"), Time = share("duration_s"))
    )
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$size_bytes, .data$values, colour = .data$kind)) +
    ggplot2::geom_vline(xintercept = summary$regimes$from_bytes[-1], linetype = "dashed") +
    ggplot2::geom_segment(ggplot2::aes(xend = .data$size_bytes, yend = 0)) +
    ggplot2::geom_point() +
    ggplot2::scale_colour_manual(
      values = c("point-to-point" = COLOURS[["blue"]], collective = COLOURS[["orange"]])
    ) +
    ggplot2::facet_wrap("ind", ncol = 1, scales = "free_y") +
    size_axis() +
    plot_theme() +
    ggplot2::labs(y = "Share, %", caption = sprintf(
      "Dashed lines divide the %s.", paste(summary$regimes$name, collapse = ", ")
    ))
}
