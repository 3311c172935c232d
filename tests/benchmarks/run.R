# Rscript tests/benchmarks/run.R BUILD [PATTERN]: runs the other files here whose names match.
# Each reports its figures through figure(). Nothing else should run on the machine meanwhile.
arguments <- commandArgs(trailingOnly = TRUE)
source("tests/support/setup.R")
use_build(arguments[1])

missed <- 0

# Prints a measured figure beside its target, if it has one.
figure <- function(name, value, unit = "", at_least = -Inf, at_most = Inf) {
  target <- c(
    if (is.finite(at_least)) paste("at least", at_least),
    if (is.finite(at_most)) paste("at most", at_most)
  )
  is_met <- isTRUE(value >= at_least && value <= at_most)
  missed <<- missed + !is_met
  cat(sprintf(
    "  %-66s %9.4g %-7s %s%s\n", name, value, unit, paste(target, collapse = ", "),
    if (is_met) "" else "  MISSED"
  ))
}

elapsed_s <- function(work) system.time(work)[["elapsed"]]

files <- setdiff(list.files("tests/benchmarks", "[.]R$"), "run.R")
for (file in grep(if (length(arguments) > 1) arguments[2] else "", files, value = TRUE)) {
  cat(tools::file_path_sans_ext(file), "\n")
  tryCatch(
    source(file.path("tests", "benchmarks", file), local = new.env()),
    skip = function(condition) cat("  skipped.", conditionMessage(condition), "\n")
  )
}
cat(missed, "targets missed\n")
quit(status = as.integer(missed > 0))
