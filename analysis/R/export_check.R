# The last gate before a platform is written: its text must be sound, and must give the model back.

LARGEST_EXPORT_MISFIT <- 0.03

table_faults <- function(name, text, values) {
  number <- "-?[0-9.]+(e[-+][0-9]+)?"
  piece <- sprintf("[0-9]+(:%s){%d}", number, values)
  if (!grepl(sprintf("^%s(;%s)*$", piece, piece), text)) {
    return(sprintf("%s is no table of finite numbers: '%s'", name, excerpt(text)))
  }
  pieces <- parse_pieces(text)
  c(
    if (anyDuplicated(pieces[, 1]) || max(pieces[, 1]) > LARGEST_THRESHOLD) {
      sprintf("%s has a threshold twice, or one that is too large", name)
    },
    if (values == 1 && any(pieces[, 2] <= 0 | pieces[, 2] > 1e6)) {
      sprintf("%s has a factor that is not positive, or absurdly large", name)
    }
  )
}

export_faults <- function(config, link, model) {
  tables <- c("smpi/os" = 2, "smpi/or" = 2, "smpi/ois" = 2, "smpi/lat-factor" = 1, "smpi/bw-factor" = 1)
  faults <- unlist(Map(table_faults, names(tables), config[names(tables)], tables))
  if (diff(as.numeric(config[c("smpi/async-small-thresh", "smpi/send-is-detached-thresh")])) < 0) {
    faults <- c(faults, "the eager threshold lies above the synchronous one")
  }
  if (length(faults)) {
    return(unname(faults))
  }
  breaks <- curve_breaks(model$curves$pingpong)
  sizes <- c(log_grid(model$range_bytes[1], model$range_bytes[2], 20), breaks, breaks - 1)
  sizes <- sizes[sizes >= max(model$range_bytes[1], 1)]
  misfit <- abs(smpi_times(config, link, sizes)$pingpong / curve_time(model$curves$pingpong, sizes) - 1)
  if (!isTRUE(all(misfit <= LARGEST_EXPORT_MISFIT))) {
    worst <- order(-misfit, na.last = FALSE)[1]
    return(sprintf(
      "SimGrid would miss the model's one-way time by %s at %s bytes",
      format_percent(misfit[worst]), format_whole(sizes[worst])
    ))
  }
  character()
}
