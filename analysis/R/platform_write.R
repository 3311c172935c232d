# The one writer of SimGrid's files.

# A data frame or a single value, as common/parameters.h describes it.
parameter_lines <- function(name, value) {
  as_words <- function(cells) if (is.character(cells)) cells else sprintf("%.12g", cells)
  if (!is.data.frame(value)) {
    return(paste(name, "=", as_words(value)))
  }
  c(
    paste(name, nrow(value), ncol(value)), paste(names(value), collapse = " "),
    do.call(paste, unname(lapply(value, as_words)))
  )
}

write_parameters <- function(mechanisms, path) {
  parameters <- do.call(c, unname(mechanisms))
  write_text(as.character(unlist(Map(parameter_lines, names(parameters), parameters))), path)
}

# Writes STEM.xml, and with mechanisms their tables in STEM.txt; with a placement, the hostfile.
write_simgrid <- function(platform, folder, placement = NULL, stem = "platform") {
  path <- function(extension) file.path(folder, paste0(stem, extension))
  write_text(platform_xml(platform), path(".xml"))
  if (length(platform$mechanisms)) write_parameters(platform$mechanisms, path(".txt"))
  if (length(placement)) write_text(placement, file.path(folder, "hostfile"))
}

config_flags <- function(config) sprintf("--cfg=%s:%s", names(config), config)
