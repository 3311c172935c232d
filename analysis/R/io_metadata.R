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

numbered <- function(key, values) {
  stats::setNames(as.list(values), sprintf("%s-%d", key, seq_along(values)))
}

# What an import found is stored as a line of JSON for each finding.
findings_as_metadata <- function(findings) {
  numbered("Found", lapply(findings, function(found) {
    c(jsonlite::toJSON(Filter(length, found), auto_unbox = TRUE, digits = NA))
  }))
}

metadata_findings <- function(metadata, gravity) {
  keys <- grep("^Found-", names(metadata), value = TRUE)
  findings <- lapply(keys, function(key) {
    found <- tryCatch(jsonlite::parse_json(metadata[[key]], TRUE), error = function(condition) NULL)
    if (!is_finding(found)) refuse("%s is garbled in its %s line", attr(metadata, "path"), key)
    found
  })
  Filter(function(found) found$gravity == gravity, findings)
}

# Earlier releases stored only a warning's text.
stored_doubts <- function(metadata) {
  warnings <- finding_per_row("warning", "doubt", data.frame(text = metadata_warnings(metadata)))
  c(warnings, metadata_findings(metadata, "doubt"))
}

is_finished <- function(metadata) identical(metadata[["Finished"]], "yes")

write_metadata <- function(metadata, path) {
  write_text(paste0(names(metadata), ": ", gsub("[[:cntrl:]]", " ", unlist(metadata))), path)
}
