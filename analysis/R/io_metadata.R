CAMPAIGN_FORMAT <- 1

# The `Key: value` lines beside a table of samples, as a named list of strings.
read_metadata <- function(path) {
  require_file(path)
  records <- tryCatch(read.dcf(path), error = function(condition) {
    refuse("%s is garbled: %s", path, excerpt(conditionMessage(condition)))
  })
  # An empty line starts a new record; here it means nothing.
  metadata <- lapply(as.data.frame(records), function(values) values[!is.na(values)][1])
  metadata <- structure(metadata, path = path)
  version <- metadata_number(metadata, "Format-Version")
  if (is.null(metadata[["Finished"]])) refuse("%s is cut: its Finished line is missing", path)
  if (version > CAMPAIGN_FORMAT) {
    refuse(
      "%s has format version %g, and this smpi-zoo reads up to %d: upgrade smpi-zoo", path,
      version, CAMPAIGN_FORMAT
    )
  }
  metadata
}

# "none" reads as Inf: a threshold that no size reaches.
metadata_number <- function(metadata, key, default = NULL) {
  text <- metadata[[key]]
  if (is.null(text)) {
    return(default %||% refuse("%s has no %s line", attr(metadata, "path"), key))
  }
  value <- if (identical(text, "none")) Inf else suppressWarnings(as.numeric(text))
  if (is.na(value) || value < 0) {
    refuse("%s: expected a number after %s, found '%s'", attr(metadata, "path"), key, excerpt(text))
  }
  value
}

metadata_list <- function(metadata, key, separator = ",") {
  trimws(strsplit(metadata[[key]] %||% "", separator, fixed = TRUE)[[1]])
}

metadata_warnings <- function(metadata) {
  as.character(unlist(metadata[startsWith(names(metadata), "Warning-")]))
}

is_finished <- function(metadata) identical(metadata[["Finished"]], "yes")

write_metadata <- function(metadata, path) {
  write_text(paste0(names(metadata), ": ", gsub("[[:cntrl:]]", " ", unlist(metadata))), path)
}
