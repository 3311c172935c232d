report_collectives <- function(model, plot) {
  collectives <- model$collectives
  if (is.null(collectives$table)) {
    return(page_join())
  }
  layouts <- unique(layout_name(collectives$table[!is.na(collectives$table$measured_s), ]))
  missing <- setdiff(COLLECTIVES, collectives$table$operation)
  page_join(
    page_heading("Collectives"),
    page_text(c(say_shared_rates(model$sharing), paste(
      sprintf("Measured on %s (nodes x ranks per node).", toString(layouts)),
      "Every other layout is extrapolated: it runs the same algorithms, with the correction of the",
      "nearest one.",
      if (length(missing)) sprintf("Not calibrated: %s.", toString(mpi_name(missing)))
    ))),
    page_figure(plot),
    page_table(
      collective_summary(collectives), c("collective", "algorithms"),
      paste(
        "Correction: measured over simulated time. Held out: the error on the largest layouts when",
        "only the others calibrate. \"library\" stands for the MPI library's usual rules."
      )
    )
  )
}
