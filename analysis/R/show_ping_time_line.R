# The time line of ping's first messages.

# The first messages of one series of a cell: up to the end of a burst or two, if they are short.
time_line_window <- function(samples, cell) {
  messages <- samples$messages
  rows <- samples$cells$rows[[cell]]
  series <- unique(messages$series[rows])
  if (any(samples$series$is_covered[series])) series <- series[samples$series$is_covered[series]]
  windows <- lapply(series, function(one) {
    own <- rows[messages$series[rows] == one]
    early <- own[messages$burst[own] <= messages$burst[own[min(12, length(own))]]]
    utils::head(early, 150)
  })
  spans_s <- vapply(windows, function(window) {
    messages$recv_end_s[max(window)] - messages$send_start_s[window[1]]
  }, 1)
  window <- windows[[order(spans_s)[ceiling(length(spans_s) / 2)]]]
  origin_s <- messages$send_start_s[window[1]]
  place <- function(table) {
    table <- table[table$start_s < messages$recv_end_s[max(window)], ]
    table$start_us <- pmax(table$start_s - origin_s, 0) * 1e6
    table$end_us <- (pmin(table$end_s, messages$recv_end_s[max(window)]) - origin_s) * 1e6
    table$cell <- format_cell(samples$cells$size_bytes[cell], samples$cells$sleep_latencies[cell])
    table
  }
  list(
    states = place(ping_states(take_rows(messages, window))),
    links = place(ping_links(samples, window))
  )
}

# The smallest and the largest size, at the shortest sleep that is not 0.
plot_time_line <- function(samples) {
  cells <- samples$cells
  order <- order(cells$size_bytes, cells$sleep_latencies == 0)
  shown <- order[!duplicated(cells$size_bytes[order])]
  windows <- lapply(unique(shown[c(1, ceiling(length(shown) / 2), length(shown))]), function(cell) {
    time_line_window(samples, cell)
  })
  stack <- function(name) {
    table <- bind_rows(lapply(windows, `[[`, name))
    table$cell <- in_order(table$cell)
    table
  }
  states <- stack("states")
  states$height <- 2 - match(states$container, RANKS)
  ggplot2::ggplot() +
    ggplot2::geom_rect(data = states, ggplot2::aes(
      xmin = .data$start_us, xmax = .data$end_us, ymin = .data$height - 0.15,
      ymax = .data$height + 0.15, fill = .data$value
    )) +
    ggplot2::geom_segment(
      data = states[states$value == "receive", ], colour = "white", linewidth = 0.2,
      ggplot2::aes(.data$end_us, -0.15, xend = .data$end_us, yend = 0.15)
    ) +
    ggplot2::geom_segment(
      data = stack("links"), linewidth = 0.35,
      arrow = ggplot2::arrow(length = ggplot2::unit(4, "pt")),
      ggplot2::aes(.data$start_us, 0.85, xend = .data$end_us, yend = 0.15, colour = .data$type)
    ) +
    ggplot2::facet_wrap("cell", ncol = 1, scales = "free_x") +
    ggplot2::scale_fill_manual(
      values = c(send = COLOURS[["blue"]], sleep = "grey80", receive = COLOURS[["green"]])
    ) +
    ggplot2::scale_colour_manual(values = c(message = "grey45", packet = COLOURS[["red"]])) +
    ggplot2::scale_y_continuous(NULL, breaks = 1:0, labels = c("Sender", "Receiver")) +
    ggplot2::labs(x = "Time since the first send (us)", caption = paste(
      "The start of a typical series. Arrows that converge coalesce. A packet's arrow starts",
      "where the capture saw it."
    )) +
    plot_theme()
}
