# The last gate before a platform is written: its text must be sound, and must give the model back.

LARGEST_EXPORT_MISFIT <- 0.03

require_exportable <- function(config, model) {
  faults <- export_faults(config, nominal_link(model), model)
  if (length(faults)) {
    refuse("the platform fails its checks, so nothing was written: %s", toString(faults))
  }
}

export_faults <- function(config, link, model) {
  pieces <- lapply(config[c(OVERHEAD_OPTIONS, FACTOR_OPTIONS)], parse_pieces)
  is_sound <- vapply(pieces, \(table) all(is.finite(table$above_bytes + table$value)), TRUE)
  if (!all(is_sound)) {
    return(sprintf("%s is not made of numbers", names(pieces)[!is_sound]))
  }
  factors <- pieces[["smpi/bw-factor"]]$value
  largest <- if (is.null(burst_bytes(model))) 1 + 1e-6 else LARGEST_BANDWIDTH_FACTOR
  is_wild <- factors <= 0 | factors > largest
  if (any(is_wild)) {
    return(sprintf("smpi/bw-factor has the factor %g", factors[is_wild][1]))
  }
  sizes <- curve_corners(model$curves$pingpong, pmax(model$range_bytes, 1))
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
