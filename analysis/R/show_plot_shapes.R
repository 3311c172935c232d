# Sketches of a torus and of a dragonfly. All their links have one `rate`.

MOST_SKETCHED <- 16

plot_sketch <- function(points, lines, size, title, caption) {
  ggplot2::ggplot(NULL, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend), lines,
      colour = COLOURS[["grey"]]
    ) +
    ggplot2::geom_point(data = points, size = size, colour = COLOURS[["blue"]]) +
    ggplot2::coord_equal(clip = "off") +
    ggplot2::labs(subtitle = title, caption = caption) +
    ggplot2::theme_void(base_size = 12) +
    ggplot2::theme(plot.subtitle = ggplot2::element_text(hjust = 0.5))
}

plot_torus <- function(sizes, rate) {
  sides <- pmin(c(sizes, 1)[1:2], MOST_SKETCHED)
  points <- expand.grid(x = seq_len(sides[1]), y = seq_len(sides[2]))
  reaching <- function(across, up) {
    data.frame(
      x = points$x - across, y = points$y - up, xend = points$x + across, yend = points$y + up
    )
  }
  plot_sketch(
    points, rbind(reaching(0.5, 0), if (sides[2] > 1) reaching(0, 0.5)), 3,
    sprintf("%s nodes, %s on each link", paste(sizes, collapse = " x "), rate),
    sprintf("One plane, with up to %d nodes a side. The loose ends wrap around.", MOST_SKETCHED)
  )
}

plot_dragonfly <- function(sizes, rate) {
  count <- min(sizes[1], MOST_SKETCHED)
  angle <- 2 * pi * seq_len(count) / count
  points <- data.frame(x = cos(angle), y = sin(angle))
  ends <- expand.grid(seq_len(count), seq_len(count))
  lines <- cbind(points[ends[[1]], ], stats::setNames(points[ends[[2]], ], c("xend", "yend")))
  plot_sketch(
    points, lines, 9, sprintf("%d groups, %s on each link", sizes[1], rate),
    sprintf(
      "Up to %d groups. Each has %d chassis of %d routers, with %d nodes on a router.",
      MOST_SKETCHED, sizes[2], sizes[3], sizes[4]
    )
  )
}
