# What `fit` says of an import.

# Campaigns of the first release hold their notes as sentences.
import_notes <- function(campaign) {
  metadata <- campaign$metadata$zoo
  c(
    as.character(unlist(metadata[grep("^Note-", names(metadata))])),
    sprintf("%s.", say_findings(metadata_findings(metadata, "note")))
  )
}

# What `fit` prints above the model of an imported table.
format_import <- function(campaign, model) {
  notes <- import_notes(campaign)
  if (is_summary(campaign)) {
    table <- summary_observations(campaign, "pingpong")
    misses <- abs(curve_time(model$curves$pingpong, table$size_bytes) / table$time_s - 1)
    if (mean(misses) > SUMMARY_TOLERANCE) {
      caution("the table is too noisy for %d pieces to follow: pool more runs", MOST_SUMMARY_PIECES)
    }
    notes <- c(notes, sprintf(
      "The model is %s from the table's %d sizes on average, and %s at worst (%s).",
      format_percent(mean(misses)), nrow(table), format_percent(max(misses)),
      format_bytes(table$size_bytes[which.max(misses)])
    ))
  }
  if (length(notes)) c(format_paragraph(notes, indent = 0), "")
}
