# A finding says what is wrong, what SimGrid makes of it, and what to do. A fault gives wrong times
# or none; a warning may, or would on another platform or version.

ABORTS <- "SimGrid aborts"

new_findings <- function(severity = character(), problem = character(), effect = character(),
                         fix = character(), line = rep(NA_integer_, length(problem))) {
  data.frame(severity, line = as.integer(line), problem, effect, fix)
}

fault <- function(problem, effect, fix) new_findings("fault", problem, effect, fix)

doubt <- function(problem, effect, fix) new_findings("warning", problem, effect, fix)

# Joins findings, and skips each NULL.
findings <- function(...) bind_rows(c(list(new_findings()), Filter(length, list(...))))

at_line <- function(found, line, subject = NULL) {
  found <- findings(found)
  found$line <- rep(as.integer(line), nrow(found))
  if (!is.null(subject)) found$problem <- sprintf("%s %s", subject, found$problem)
  found
}

has_fault <- function(found) any(found$severity == "fault")

stops_simgrid <- function(found) any(found$severity == "fault" & startsWith(found$effect, ABORTS))
