#' Plot a model's collectives
#'
#' `plot_collectives()` draws each collective's measured times, what its algorithms give without a
#' correction, and where they switch. `report_collectives()` adds their table, for a report.
#'
#' @param model A model from [fit_model()].
#' @return A ggplot, or a part of a page; `NULL` if no collective was calibrated.
#' @export
plot_collectives <- function(model) {
  table <- model$collectives$table
  if (is.null(table)) {
    return(NULL)
  }
  switches <- bind_rows(lapply(split(table, table$operation), function(rows) {
    algorithm_starts(largest_layout(rows))[-1, ]
  }))
  # The fullest layout of each number of nodes: more would hide each other.
  rows <- table[!is.na(table$measured_s), ]
  rows <- rows[rows$ranks_per_node == stats::ave(rows$ranks_per_node, rows$nodes, FUN = max), ]
  rows$layout <- in_order(sprintf("%.0f x %.0f ranks", rows$nodes, rows$ranks_per_node))
  rows$from_bytes <- pmax(rows$from_bytes, 8)
  is_barrier <- rows$operation == "barrier"
  ggplot2::ggplot(rows, ggplot2::aes(.data$from_bytes, colour = .data$layout)) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$from_bytes), switches,
      colour = COLOURS[["grey"]], linetype = "dashed"
    ) +
    ggplot2::geom_line(ggplot2::aes(y = .data$modelled_s), rows[!is_barrier, ]) +
    ggplot2::geom_point(ggplot2::aes(y = .data$modelled_s), rows[is_barrier, ], shape = 3) +
    ggplot2::geom_point(ggplot2::aes(y = .data$measured_s), size = 1.2) +
    ggplot2::scale_colour_manual(values = rep_len(unname(COLOURS[-1]), nlevels(rows$layout))) +
    ggplot2::facet_wrap("operation", scales = "free_y") +
    size_axis("Size of the vector, or of one rank's block") +
    time_axis("Time of the slowest rank") +
    ggplot2::labs(caption = paste(
      "Points: measured. Lines and crosses: the chosen algorithms, before the correction that",
      "closes the gap.\nDashed: where the algorithm switches."
    )) +
    plot_theme()
}

#' @rdname plot_collectives
#' @export
report_collectives <- function(model) {
  collectives <- model$collectives
  if (is.null(collectives$table)) {
    return(page_join())
  }
  layouts <- unique(layout_name(collectives$table[!is.na(collectives$table$measured_s), ]))
  missing <- setdiff(COLLECTIVES, collectives$table$operation)
  page_join(
    page_heading("Collectives"),
    page_text(c(say_shared_rates(model$sharing), paste(
      sprintf("Measured on %s (nodes x ranks on each).", toString(layouts)),
      "Every other layout is extrapolated: it runs the same algorithms, with the correction of the",
      "nearest one.",
      if (length(missing)) sprintf("Not calibrated: %s.", toString(mpi_name(missing)))
    ))),
    page_figure(plot_collectives(model)),
    page_table(
      collective_summary(collectives), c("collective", "algorithms"),
      paste(
        "Correction: measured over simulated time. Held out: the error on the largest layouts when",
        "only the others calibrate. \"library\" stands for the MPI library's usual rules."
      )
    )
  )
}
