# The last gate before a platform is written: its text must be sound, and must give the model back.

LARGEST_EXPORT_MISFIT <- 0.03

export_faults <- function(config, link, model) {
  found <- settings_findings(new_settings(names(config), unname(config)), OLDEST_SIMGRID)
  if (has_fault(found)) {
    return(found$problem[found$severity == "fault"])
  }
  breaks <- curve_breaks(model$curves$pingpong)
  sizes <- c(log_grid(model$range_bytes[1], model$range_bytes[2], 20), breaks, breaks - 1)
  sizes <- sizes[sizes >= max(model$range_bytes[1], 1)]
  misfit <- abs(
    smpi_times(config, link, sizes)$pingpong / curve_time(model$curves$pingpong, sizes) - 1
  )
  if (!isTRUE(all(misfit <= LARGEST_EXPORT_MISFIT))) {
    worst <- order(-misfit, na.last = FALSE)[1]
    return(sprintf(
      "SimGrid would miss the model's one-way time by %s at %s bytes",
      format_percent(misfit[worst]), format_whole(sizes[worst])
    ))
  }
  character()
}
