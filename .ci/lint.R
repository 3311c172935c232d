# Rscript .ci/lint.R FILE...: lints the files, then checks the calls and names of the built package.
# lintr's own usage check sees one file at a time, so codetools takes its place.
findings <- 0
for (file in commandArgs(trailingOnly = TRUE)) {
  for (lint in lintr::lint(file)) {
    cat(sprintf("%s:%d: %s\n", file, lint$line_number, lint$message))
    findings <- findings + 1
  }
}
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
