# lacking.R DESCRIPTION: prints the packages that it imports and that this R lacks, or has too old.
imports <- trimws(strsplit(read.dcf(commandArgs(TRUE), "Imports"), ",")[[1]])
is_present <- function(import) {
  least <- if (grepl(">=", import)) gsub(".*>=|[ )]", "", import) else "0.0"
  tryCatch(packageVersion(sub("\\s*[(].*", "", import)) >= least, error = function(absent) FALSE)
}
cat(gsub("[()]", "", Filter(Negate(is_present), imports)), sep = ", ")
