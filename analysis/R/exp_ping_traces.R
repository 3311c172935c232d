# Ping as states and links: for Paje viewers, and drawn for people who have none.

RANKS <- c("rank-0", "rank-1")
TRACED_SERIES_PER_CELL <- 2

ping_states <- function(messages) {
  state <- function(rank, value, start_s, end_s) {
    data.frame(container = RANKS[rank], value, start_s, end_s, size_bytes = messages$size_bytes)
  }
  sleeps <- state(1, "sleep", messages$send_end_s, messages$send_end_s + messages$slept_s)
  rbind(
    state(1, "send", messages$send_start_s, messages$send_end_s),
    sleeps[messages$slept_s > 0, ], state(2, "receive", messages$recv_start_s, messages$recv_end_s)
  )
}

# A capture sees a packet at one place. Its link ends when the first message in it is received.
ping_links <- function(samples, rows) {
  messages <- take_rows(samples$messages, rows)
  link <- function(type, value, start_s, end_s, size_bytes) {
    data.frame(
      type, value,
      from = RANKS[1], to = RANKS[2], start_s, end_s = pmax(start_s, end_s), size_bytes
    )
  }
  labels <- format_cell(samples$series$size_bytes, samples$series$sleep_latencies)
  links <- link(
    "message", labels[messages$series], messages$send_start_s, messages$recv_end_s,
    messages$size_bytes
  )
  inside <- which(samples$packets$series %in% messages$series)
  if (!length(inside)) {
    return(links)
  }
  packets <- take_rows(samples$packets, inside)
  series <- samples$series[packets$series, ]
  part <- pmax(packets$from - series$stream_from_bytes, 0) /
    (series$stream_to_bytes - series$stream_from_bytes)
  first <- series$first + floor(part * series$messages + 1e-9)
  carriers <- link(
    "packet", ifelse(packets$is_retransmission, "retransmission", "data"), packets$time_s,
    samples$messages$recv_end_s[first], packets$payload_bytes
  )
  rbind(links, carriers[first %in% rows, ])
}

# A few series of each size and sleep, those with packets first: viewers choke on more.
traced_series <- function(series) {
  order <- order(!series$is_covered)
  repeats <- data.table::rowid(
    series$kind[order], series$size_bytes[order], series$sleep_latencies[order]
  )
  sort(order[repeats <= ifelse(series$kind[order] == "grid", TRACED_SERIES_PER_CELL, 1)])
}

# Cats start where the model says, if ping has sizes on both sides of that.
write_ping_traces <- function(samples, folder, model = NULL) {
  traced <- traced_series(samples$series)
  sizes <- samples$series$size_bytes[traced]
  cats_from <- model$regimes$cats$from_bytes %||% Inf
  if (cats_from <= min(sizes) || cats_from > max(sizes)) cats_from <- LARGEST_MOUSE_BYTES + 1
  chosen <- list(mice = traced[sizes < cats_from], cats = traced[sizes >= cats_from])
  for (name in names(Filter(length, chosen))) {
    rows <- which(samples$messages$series %in% chosen[[name]])
    write_paje(
      file.path(folder, sprintf("ping-%s.paje", name)), RANKS,
      ping_states(take_rows(samples$messages, rows)), ping_links(samples, rows)
    )
  }
}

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
      "The start of a typical series. Arrows that converge are a burst. A packet's arrow starts",
      "where the capture saw it."
    )) +
    plot_theme()
}
