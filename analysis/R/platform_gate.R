# The last gate before a platform is written: its text must be sound, and must give the model back.

LARGEST_EXPORT_MISFIT <- 0.03

export_faults <- function(config, link, model) {
  pieces <- lapply(config[c(OVERHEAD_OPTIONS, FACTOR_OPTIONS)], parse_pieces)
  is_sound <- vapply(pieces, \(table) all(is.finite(table$above_bytes + table$value)), TRUE)
  if (!all(is_sound)) {
    return(sprintf("%s is not made of numbers", names(pieces)[!is_sound]))
  }
  factors <- pieces[["smpi/bw-factor"]]$value
  is_wild <- factors <= 0 | factors > 1.001 * LARGEST_BANDWIDTH_FACTOR
  if (any(is_wild)) {
    return(sprintf("smpi/bw-factor has the factor %g", factors[is_wild][1]))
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
