# The file that `simulate --explain` writes.

# Before any simulation is spent on it.
require_explanation_folder <- function(folder) {
  create_folder(folder)
  require_writable(tempfile(tmpdir = folder))
}

# An earlier explanation is replaced, and no other file of that name.
claim_explanation <- function(folder) {
  path <- file.path(folder, "explanation.html")
  is_ours <- utils::file_test("-f", path) && file.access(path, 6) == 0 && !is_stream(path) &&
    EXPLANATION_MARK %in% readLines(path, 2, warn = FALSE, skipNul = TRUE)
  if (is_ours) path else claim_file(path)
}

# Returns the page's path, or NULL if there is nothing to explain.
write_explanation <- function(job, predictions, rows = NULL, growth = NULL, against = NULL) {
  if (is.null(job$explain_in) || !length(Filter(\(one) is.null(one$failure), predictions))) {
    return(NULL)
  }
  subtitle <- say_subject(job$subject)
  found <- lapply(predictions, \(one) c(one$failure, one$findings))
  findings <- c(job$findings, do.call(c, found), against$findings)
  lines <- if (length(predictions) > 1) {
    kind <- if (!is.null(scaled_column(rows))) say_scaling_kind(rows, growth, is.null(job$scaling))
    sweep_page(predictions, rows, kind, subtitle, findings)
  } else {
    prediction_page(predictions[[1]], subtitle, findings, job$real, against)
  }
  path <- claim_explanation(job$explain_in)
  write_text(lines, path)
  path
}
