# A finding is what a user must be told, as a value: a `code`, a `gravity`, and the sizes and places
# that go with the code. show_findings.R has each code's sentence.

# The best verdict that a finding of each gravity allows.
GRAVITIES <- c(note = "good", doubt = "usable", fault = "bad")

# A list of one finding, so that c() gathers findings and drops those that were not made. The
# details are named numbers or strings, which JSON can hold.
finding <- function(code, gravity, ...) {
  stopifnot(gravity %in% names(GRAVITIES))
  list(list(code = code, gravity = gravity, ...))
}

# A finding for each row of `details`.
finding_per_row <- function(code, gravity, details) {
  gravity <- rep_len(gravity, NROW(details))
  do.call(c, lapply(seq_along(gravity), function(row) {
    do.call(finding, c(list(code, gravity[row]), details[row, , drop = FALSE]))
  }))
}

is_finding <- function(one) {
  is.list(one) && is.character(one$code) && isTRUE(one$gravity %in% names(GRAVITIES))
}

finding_codes <- function(findings) vapply(findings, `[[`, "", "code")

allowed_verdicts <- function(findings) unname(GRAVITIES[vapply(findings, `[[`, "", "gravity")])

# The `findings` of a JSON file. Read with the rest, they would be squeezed into one table.
stored_findings <- function(path) {
  stored <- jsonlite::read_json(path, simplifyVector = TRUE, simplifyDataFrame = FALSE)$findings
  if (!all(vapply(stored, is_finding, TRUE))) {
    refuse("%s is garbled: each finding needs a code and a gravity", path)
  }
  as.list(stored)
}
