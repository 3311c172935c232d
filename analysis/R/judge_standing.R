# What validation says of a campaign, as far as a prediction must know. Less evidence never gives a
# narrower range.

# A fit that changes the model keeps the last validation of the samples under this name.
EARLIER_VALIDATION <- "validation-earlier.json"
VALIDATION_FILES <- c(
  "validation.json", "validation.csv", "validation-patterns.csv", "validation.png"
)

# As factors of the time in MPI: the largest error of a pattern in a sound campaign, and that of a
# campaign that is bad or may be.
UNTRIED_PATTERNS_DOUBT <- 1.35
BAD_VERDICT_DOUBT <- 1.5

# Programs do more than the patterns: their traces replay within 8% on average, and so nine in ten
# within this factor.
PROGRAMS_DOUBT <- 1.17

last_validation_file <- function(path) {
  utils::head(Filter(file.exists, file.path(path, c("validation.json", EARLIER_VALIDATION))), 1)
}

# The `margins` of the time in MPI, and the `findings` that a prediction must come with. The error
# on patterns is the best guess of the model's own error on a program.
campaign_standing <- function(path) {
  current <- load_validation(path)
  file <- last_validation_file(path)
  last <- current %||% if (length(file)) read_stored_validation(file)
  errors <- stats::na.omit(as.numeric(last$patterns$error))
  untried <- if (is.null(current) || !length(errors)) log(UNTRIED_PATTERNS_DOUBT)
  usual <- if (length(errors)) stats::quantile(abs(log1p(errors)), RANGE_LEVEL, names = FALSE)
  is_bad <- identical(last$verdict, "bad")
  list(
    margins = c(
      patterns = max(usual, untried, log(PROGRAMS_DOUBT)),
      verdict = if (is_bad || is.null(current)) log(BAD_VERDICT_DOUBT)
    ),
    findings = c(
      if (is_bad) finding("verdict_bad", "fault", path = path, is_current = !is.null(current)),
      if (is.null(current)) finding("unvalidated", "doubt", path = path)
    )
  )
}

# Takes the validation of the campaign `path` into the `draft` of a new fit of its samples: whole if
# the model is the same, as after a change of size. It is then returned, for the caller to store.
carry_validation <- function(path, draft) {
  current <- tryCatch(load_validation(path), smpizoo_error = function(condition) NULL)
  models <- tools::md5sum(file.path(c(path, draft), "model.json"))
  if (!is.null(current) && models[[1]] == models[[2]]) {
    kept <- intersect(VALIDATION_FILES[-1], list.files(path))
    Map(copy_file, file.path(path, kept), file.path(draft, kept))
    return(current)
  }
  for (file in last_validation_file(path)) copy_file(file, file.path(draft, EARLIER_VALIDATION))
  NULL
}
