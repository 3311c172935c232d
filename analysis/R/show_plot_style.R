# ggplot2 is called by its full name throughout: loading it takes longer than a whole fit.

OPERATION_TITLES <- c(
  pingpong = "Ping-pong, one way", send = "MPI_Send", isend = "MPI_Isend call",
  recv = "Late MPI_Recv"
)

utils::globalVariables(".data")

titled <- function(operation) factor(operation, names(OPERATION_TITLES), OPERATION_TITLES)

label_with <- function(format) function(values) ifelse(is.na(values), NA, format(values))

size_axis <- function(name = "Message size") {
  ggplot2::scale_x_log10(name, labels = label_with(format_bytes), minor_breaks = 10^(0:10))
}

time_axis <- function(name = "Time") {
  ggplot2::scale_y_log10(name, labels = label_with(format_seconds))
}

plot_theme <- function() {
  ggplot2::theme_bw(base_size = 12) + ggplot2::theme(
    legend.position = "top", legend.title = ggplot2::element_blank(),
    strip.background = ggplot2::element_rect(fill = "grey95"),
    plot.caption = ggplot2::element_text(hjust = 0), plot.margin = ggplot2::margin(6, 18, 6, 6)
  )
}

draw_png <- function(plot, path, width, height) {
  # png() takes a % in the name for a page number.
  grDevices::png(gsub("%", "%%", path), width, height, units = "in", res = 110)
  on.exit(grDevices::dev.off())
  print(plot)
  NULL
}

save_plot <- function(plot, path, width = 10, height = 7) {
  force(plot)
  write_atomically(path, function(draft) {
    # In a copy, since fonts start threads, after which this R could make no more copies.
    list_side_by_side(draw_png(plot, draft, width, height))
  })
}

in_order <- function(labels) factor(labels, unique(labels))
