# What the patterns say of a platform. docs/validation.md explains the limits.

# A pattern at one size, and the mean of each kind.
PATTERN_LIMITS <- c(good = 0.25, usable = 0.60)
GOOD_PATTERN_MEANS <- c("point-to-point" = 0.15, collective = 0.30)

# From here on the links decide a pattern's time, and a platform has no excuse.
LARGE_PATTERN_BYTES <- 2e5

UNJUDGED <- "unjudged"

is_large_point_to_point <- function(rows) {
  rows$size_bytes >= LARGE_PATTERN_BYTES & PATTERN_KINDS[rows$pattern] == "point-to-point"
}

grade_patterns <- function(rows) {
  allowance <- 3 * ifelse(is.na(rows$scatter), 0, rows$scatter)
  verdicts <- grade(expm1(sqrt(pmax(log1p(rows$error)^2 - allowance^2, 0))), PATTERN_LIMITS)
  can_be_bad <- is_large_point_to_point(rows) & rows$ranks == 2 & !rows$is_crowded
  verdicts[verdicts %in% "bad" & !can_be_bad] <- "usable"
  replace(verdicts, rows$is_crowded & rows$size_bytes < LARGE_PATTERN_BYTES, UNJUDGED)
}

pattern_means <- function(rows) {
  judged <- rows[rows$verdict != UNJUDGED, ]
  kind <- factor(PATTERN_KINDS[judged$pattern], unique(PATTERN_KINDS))
  bind_rows(lapply(split(judged, kind, drop = TRUE), function(part) {
    data.frame(
      kind = PATTERN_KINDS[[part$pattern[1]]], error = mean(abs(part$error)),
      default_error = mean(abs(part$default_error))
    )
  }))
}

# One pattern alone may meet a quirk of the library. Wrong sharing spoils several, at every size.
pattern_objections <- function(rows) {
  if (!NROW(rows)) {
    return(NULL)
  }
  large <- rows[is_large_point_to_point(rows), ]
  pairs <- large[large$ranks == 2, ]
  failed <- names(Filter(isTRUE, tapply(pairs$verdict == "bad", pairs$pattern, all)))
  missed <- large[large$verdict != "good", ]
  missed <- missed[order(-abs(log1p(missed$error))), ]
  means <- pattern_means(rows)
  means <- means[means$error > GOOD_PATTERN_MEANS[means$kind], ]
  c(
    if (length(failed) > 1) finding("patterns_failed", "fault", patterns = failed),
    finding_per_row("patterns_missed", "doubt", means[c("kind", "error")]),
    finding_per_row("pattern_missed", "doubt", missed[c("pattern", "ranks", "size_bytes", "error")])
  )
}
