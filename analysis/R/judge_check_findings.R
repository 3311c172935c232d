# The findings of `check` have a `file` and a `line`, and most an `option`. A fault stops SimGrid,
# or gives times that the author cannot have meant; a doubt may.

# A fault on which SimGrid should abort as it starts. Where SimGrid runs, it has the last word.
foreseen_abort <- function(code, ...) finding(code, "fault", aborts = TRUE, ...)

# What 3.32 aborts on, and later versions take.
old_abort <- function(code, version, ...) {
  if (is_renamed_simgrid(version)) finding(code, "doubt", ...) else foreseen_abort(code, ...)
}

is_foreseen <- function(found) vapply(found, \(one) isTRUE(one$aborts), TRUE)

has_fault <- function(found) "bad" %in% allowed_verdicts(found)

with_facts <- function(found, ...) lapply(found, c, list(...))

# One finding for the first thing that `is_wrong`, with the count of the others. Each fact has a
# value for every thing, or one for all.
first_fault <- function(code, is_wrong, ...) {
  wrong <- which(is_wrong)
  if (length(wrong)) {
    facts <- lapply(list(...), function(values) values[[min(wrong[1], length(values))]])
    do.call(finding, c(list(code, "fault", others = length(wrong) - 1), facts))
  }
}

# Findings about an option go where it was set, if it was.
at_option <- function(found, settings, name) {
  row <- match(name, settings$name)
  with_facts(found, option = name, file = settings$file[row], line = settings$line[row])
}
