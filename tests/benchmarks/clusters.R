# The errors of exported platforms on real clusters' held-out sizes, by an independent judge.

fits <- do.call(rbind, lapply(rownames(REFERENCE_ERRORS), judged_fit))
for (error in names(REFERENCE_ERRORS)) {
  reference <- REFERENCE_ERRORS[[error]]
  names <- sprintf("%s: %s error", rownames(REFERENCE_ERRORS), error)
  Map(figure, names, fits[[error]], "%", at_most = reference + WIRE_FIRST_COST[[error]] + 0.5)
  limit <- round(mean(reference), 2)
  figure(paste("mean", error, "error"), mean(fits[[error]]), "%", at_most = limit)
}
Map(figure, paste0(rownames(REFERENCE_ERRORS), ": longest table"), fits$rows, "rows", at_most = 32)

for (cluster in rownames(REFERENCE_ERRORS)) {
  found <- crowded_link(cluster, round(10^seq(1, 6, 0.25)))
  figure(
    paste0(cluster, ": the most that 16 nodes move through a link"), found$most, "times", 0, 1.05
  )
  figure(
    paste0(cluster, ": that link against the best measured rate"), found$best, "times", 0.85, 1.15
  )
}
