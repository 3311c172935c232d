# Prints the packages that the R package imports and this R lacks.
imports <- read.dcf("analysis/DESCRIPTION", "Imports")
imports <- trimws(sub("[(].*", "", strsplit(imports, ",")[[1]]))
cat(setdiff(imports, .packages(all.available = TRUE)))
