# Rscript .ci/lint.R FILE...: lints the files, then checks the calls and names of the built package.
# lintr's own usage check sees one file at a time, so codetools takes its place.
lint_file <- function(file) {
  said <- function(lint) sprintf("%s:%d: %s", file, lint$line_number, lint$message)
  vapply(lintr::lint(file), said, "")
}

# A worker that fails returns its error as text, which counts as a finding.
lints <- parallel::mclapply(
  commandArgs(trailingOnly = TRUE), lint_file,
  mc.cores = length(parallel::mcaffinity())
)
writeLines(as.character(unlist(lints)))
findings <- length(unlist(lints))
codetools::checkUsageEnv(
  asNamespace("smpizoo"),
  suppressUndefined = c(utils::globalVariables(package = "smpizoo"), ".Generic"),
  suppressLocalUnused = TRUE, skipWith = TRUE,
  report = function(message) {
    cat(message)
    findings <<- findings + 1
  }
)
quit(status = as.integer(findings > 0))
