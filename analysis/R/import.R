# The formats of other tools. `recognises(path)` is cheap; `read(path)` returns a campaign.
import_formats <- function() {
  list(
    "platform-calibration" = list(
      recognises = function(path) length(calibration_prefixes(path)) > 0,
      read = read_platform_calibration
    )
  )
}

import_campaign <- function(path) {
  for (format in import_formats()) {
    if (format$recognises(path)) {
      return(format$read(path))
    }
  }
  if (!file.exists(path)) refuse("%s is missing: no such folder, file or prefix of files", path)
  refuse(
    "%s is neither a campaign (a folder with zoo.csv) nor the output of a known tool (%s)", path,
    paste(names(import_formats()), collapse = ", ")
  )
}

imported_campaign <- function(tool, path, zoo, calls, metadata = list()) {
  metadata <- c(list(
    "Format-Version" = as.character(CAMPAIGN_FORMAT), Source = tool, "Imported-From" = path,
    Hosts = "node-1, node-2", Samples = format_whole(nrow(zoo)), Finished = "yes"
  ), metadata)
  zoo$operation <- factor(zoo$operation, OPERATIONS)
  new_campaign(NULL, list(zoo = metadata), list(zoo = zoo, calls = calls))
}
