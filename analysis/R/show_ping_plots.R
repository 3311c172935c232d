# A figure for each of ping's questions.

palette_of <- function(...) {
  names <- c(...)
  stats::setNames(rep_len(c(COLOURS[-1], COLOURS[1]), length(names)), names)
}

ping_plot <- function(data, mapping, caption, ...) {
  ggplot2::ggplot(data, mapping) + list(...) + plot_theme() +
    ggplot2::labs(caption = paste(strwrap(caption, 130), collapse = "\n"))
}

time_x_axis <- function(name) {
  ggplot2::scale_x_log10(
    name, 10^(-9:1), NULL,
    labels = label_with(format_seconds), guide = ggplot2::guide_axis(check.overlap = TRUE)
  )
}

# For each series, the length of the burst in which its typical message travels.
series_burst_lengths <- function(samples) {
  typical <- function(source, burst) {
    rows <- which(!is.na(burst))
    lengths <- tabulate(burst[rows], max(burst[rows], 1))[burst[rows]]
    middles <- tapply(lengths, samples$messages$series[rows], median)
    data.frame(samples$series[as.integer(names(middles)), ], source, length = as.vector(middles))
  }
  rbind(
    typical("From the timings", samples$messages$burst),
    if (!is.null(samples$capture)) typical("From the packets", samples$messages$last_packet)
  )
}

plot_triggers <- function(ping) {
  lengths <- series_burst_lengths(ping$samples)
  lengths <- lengths[lengths$kind != "late", ]
  panels <- c("Growing sleep (us), smallest size", "Growing size (bytes), shortest sleep")
  is_smallest <- lengths$size_bytes == min(lengths$size_bytes) | lengths$kind == "timeout"
  is_shortest <- lengths$sleep_s == min(lengths$sleep_s)
  points <- rbind(
    data.frame(lengths, panel = panels[1], x = 1e6 * lengths$sleep_s)[is_smallest, ],
    data.frame(lengths, panel = panels[2], x = lengths$size_bytes)[is_shortest, ]
  )
  triggers <- ping$findings$triggers
  marks <- data.frame(panel = panels, x = c(
    1e6 * triggers$timeout_s$value %||% NA, triggers$buffer_bytes$value %||% NA
  ))
  ping_plot(
    points[points$x > 0, ],
    ggplot2::aes(.data$x, .data$length, colour = .data$source, shape = .data$source),
    paste(
      "Each point is a series. Groups shrink to 1 as the sleep nears a timer, or the size a",
      "buffer (dashed, where found). A flat line at 1 means that each message leaves at once."
    ),
    ggplot2::geom_point(size = 2.2),
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$x), stats::na.omit(marks), linetype = 2),
    if (any(points$x > 0)) ggplot2::facet_wrap("panel", scales = "free_x"),
    ggplot2::scale_x_log10("Sleep or size", labels = label_with(three_digits)),
    ggplot2::scale_y_log10("Messages in the typical group"), ggplot2::expand_limits(y = c(1, 10)),
    ggplot2::scale_colour_manual(values = palette_of("From the timings", "From the packets")),
    ggplot2::scale_shape_manual(values = c("From the timings" = 1, "From the packets" = 3))
  )
}

label_cells <- function(table) {
  table <- table[order(table$size_bytes, table$sleep_latencies), ]
  table$size <- in_order(paste("S =", format_bytes(table$size_bytes)))
  sleeps <- sort(unique(table$sleep_latencies))
  table$sleep <- factor(table$sleep_latencies, sleeps, paste("T =", format_latencies(sleeps)))
  table
}

plot_bursts <- function(ping) {
  summary <- label_cells(ping$summary)
  bars <- rbind(
    data.frame(summary, source = "From the timings", length = summary$messages / summary$bursts),
    data.frame(
      summary,
      source = "From the packets", length = summary$messages / summary$packet_bursts
    )
  )
  bars$source <- in_order(bars$source)
  ping_plot(
    bars[!is.na(bars$length), ], ggplot2::aes(.data$sleep, .data$length, fill = .data$source),
    "Messages that arrive together, on average; 1 means no aggregation.",
    ggplot2::geom_col(position = "dodge"),
    ggplot2::geom_text(
      ggplot2::aes(label = three_digits(.data$length)),
      position = ggplot2::position_dodge(0.9), vjust = -0.3, size = 3
    ),
    ggplot2::facet_wrap("size"), ggplot2::labs(x = "Sleep", y = "Messages in a coalesced group"),
    ggplot2::scale_x_discrete(labels = function(labels) sub(" lat", "\nlat", labels)),
    ggplot2::scale_fill_manual(values = palette_of("From the timings", "From the packets"))
  )
}

plot_call_times <- function(samples, column, is_first_mode, modes, axis, caption) {
  rows <- unlist(lapply(samples$cells$rows, undisturbed, samples = samples))
  rows <- rows[!is.na(samples$messages[[column]][rows])]
  series <- samples$messages$series[rows]
  calls <- label_cells(data.frame(
    take_rows(samples$series[c("size_bytes", "sleep_latencies")], series),
    time_s = samples$messages[[column]][rows], mode = factor(modes[2 - is_first_mode[rows]], modes)
  ))
  ping_plot(
    calls, ggplot2::aes(.data$time_s, fill = .data$mode), caption,
    ggplot2::geom_histogram(binwidth = 0.07, position = "identity", alpha = 0.85),
    ggplot2::facet_grid(size ~ sleep), time_x_axis(axis),
    ggplot2::scale_y_sqrt("Calls (square-root scale)"),
    ggplot2::scale_fill_manual(values = palette_of(modes))
  )
}

plot_sends <- function(ping) {
  plot_call_times(
    ping$samples, "send_s", ping$samples$messages$is_held,
    c("Aggregated: adds to a buffer", "Flush: pushes data out"), "Time in MPI_Send",
    "Two humps mean that many cheap sends fill a buffer, and a few dear ones empty it."
  )
}

plot_receives <- function(ping) {
  plot_call_times(
    ping$samples, "recv_s", ping$samples$messages$is_copy,
    c("Memory copy", "OS or transport"), "Time in MPI_Recv once the message was pushed",
    paste(
      "A copy finds its message inside MPI already. The others include what was left of the",
      "flight. A hump at milliseconds is a scheduling quantum."
    )
  )
}

plot_latency <- function(ping) {
  samples <- ping$samples
  exchanges <- samples$exchanges
  times <- list(
    "Empty message, one way" = exchanges$peer_recv_end_s - exchanges$send_start_s - samples$timer_s,
    "Empty ping-pong over two" = half_round_trips_s(samples),
    "Ping's mice, one way" = samples$messages$one_way_s[mouse_rows(samples)]
  )
  shares <- c(0, 10^seq(-3, log10(0.5), length.out = 60))
  curves <- bind_rows(Map(function(source, times_s) {
    data.frame(source, share = shares, time_s = quantile(times_s, shares, names = FALSE))
  }, names(times), times))
  ping_plot(
    curves[curves$time_s <= 3 * samples$latency_s, ],
    ggplot2::aes(.data$time_s, .data$share, colour = .data$source),
    paste(
      "The fastest half of each kind, up to three latencies. The physical latency (dashed) is",
      "where the one-way times start."
    ),
    ggplot2::geom_line(), ggplot2::geom_point(size = 0.8),
    ggplot2::geom_vline(xintercept = ping$findings$physical_latency$one_way_s$value, linetype = 2),
    ggplot2::scale_x_continuous("Time", labels = label_with(format_seconds)),
    ggplot2::scale_y_sqrt("Share that is faster", labels = label_with(format_percent)),
    ggplot2::scale_colour_manual(values = palette_of(names(times)))
  )
}

plot_dependence <- function(ping) {
  if (!nrow(ping$findings$overheads)) {
    return(NULL)
  }
  table <- label_cells(ping$findings$overheads)
  others <- ifelse(table$source == "zoo", "Zoo", "Ping, posted late")
  table$line <- factor(
    ifelse(is.na(table$sleep), others, as.character(table$sleep)),
    c(levels(table$sleep), "Ping, posted late", "Zoo")
  )
  table$overhead <- factor(table$overhead, c("send", "OS receive", "late receive", "one way"))
  margin <- exp(pmin(table$error_s / table$median_s, 1))
  table[c("low", "high")] <- list(table$median_s / margin, table$median_s * margin)
  ping_plot(
    table, ggplot2::aes(pmax(.data$size_bytes, 1), .data$median_s, colour = .data$line),
    paste(
      "Medians with 95% intervals. Flat lines do not depend on the size, and lines that coincide",
      "do not depend on the sleep. The zoo should lie near the longest sleep."
    ),
    ggplot2::geom_path(), ggplot2::geom_point(),
    ggplot2::geom_linerange(ggplot2::aes(ymin = .data$low, ymax = .data$high), na.rm = TRUE),
    ggplot2::facet_wrap("overhead", scales = "free_y"), size_axis(), time_axis(),
    ggplot2::scale_colour_manual(values = palette_of(levels(table$line)))
  )
}

ping_figures <- function(ping) {
  plotters <- list(
    plot_triggers, plot_bursts, plot_sends, plot_receives, plot_latency, plot_dependence
  )
  c(lapply(plotters, function(plot) plot(ping)), list(plot_time_line(ping$samples)))
}

plot_captured_pass <- function(pass) {
  summary <- pass$summary
  columns <- c(
    "Packets in a sample" = "packets", "Share of rendezvous" = "handshakes",
    "Retransmissions in a sample" = "retransmissions"
  )
  points <- bind_rows(Map(function(panel, column) {
    data.frame(
      panel,
      size_bytes = pmax(summary$from_bytes, 1), value = summary[[column]] / summary$samples,
      source = paste(summary$experiment, summary$traffic)
    )
  }, names(columns), columns))
  points$panel <- in_order(points$panel)
  ping_plot(
    points[!is.na(points$value), ],
    ggplot2::aes(.data$size_bytes, .data$value, colour = .data$source),
    paste(
      "Packets with data in both directions, by size bin. The share of rendezvous jumps",
      "to 1 where that protocol starts."
    ),
    ggplot2::geom_path(), ggplot2::geom_point(), ggplot2::facet_wrap("panel", scales = "free_y"),
    size_axis(), ggplot2::scale_y_sqrt("Count or share (square-root scale)"),
    ggplot2::expand_limits(y = c(0, 1)),
    ggplot2::scale_colour_manual(values = palette_of(unique(points$source)))
  )
}
