# The errors of exported platforms on real clusters' held-out sizes, by an independent judge.

fits <- do.call(rbind, lapply(rownames(REFERENCE_ERRORS), judged_fit))
for (error in names(REFERENCE_ERRORS)) {
  reference <- REFERENCE_ERRORS[[error]]
  names <- sprintf("%s: %s error", rownames(REFERENCE_ERRORS), error)
  Map(figure, names, fits[[error]], "%", at_most = reference + 0.5)
  limit <- round(mean(reference), 2)
  figure(paste("mean", error, "error"), mean(fits[[error]]), "%", at_most = limit)
}
