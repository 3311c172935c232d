# platform-calibration's files, in the zip archive that its scripts bring back from a cluster.

ARCHIVE_LIMITS <- c(bytes = 1e9, members = 1e4, unpacked_bytes = 1e9)

is_zip <- function(path) {
  utils::file_test("-f", path) && file.access(path, 4) == 0 && file.size(path) >= 4 &&
    identical(readBin(path, "raw", 2), charToRaw("PK"))
}

# R's own unzip, which stops at the size that the archive declares for a member.
unzip_or_refuse <- function(path, ...) {
  damaged <- function(condition) refuse_damaged_archive(path)
  tryCatch(utils::unzip(path, ..., unzip = "internal"), error = damaged, warning = damaged)
}

refuse_damaged_archive <- function(path) refuse("%s is a damaged or cut zip archive", path)

# R's unzip ignores checksums, and one wrong bit changes digits in silence. The unzip program takes
# an archive's name as a pattern, so it gets a plain one.
require_checksums <- function(path, folder) {
  if (!nzchar(Sys.which("unzip"))) refuse("reading %s needs the unzip program", path)
  link <- file.path(folder, "archive.zip")
  file.symlink(normalizePath(path), link)
  tested <- run_child(c("unzip", "-tqqC", "-P", "", link, "*.csv"), timeout_s = 300)
  if (!tested$status %in% 0:1) refuse_damaged_archive(path)
}

calibration_members <- function(path) {
  if (file.size(path) > ARCHIVE_LIMITS[["bytes"]]) {
    refuse("%s is larger than the limit of %s", path, format_bytes(ARCHIVE_LIMITS[["bytes"]]))
  }
  members <- unzip_or_refuse(path, list = TRUE)
  if (nrow(members) > ARCHIVE_LIMITS[["members"]]) {
    refuse("%s holds more than the limit of %.0f files", path, ARCHIVE_LIMITS[["members"]])
  }
  # macOS adds a hidden twin of each file.
  members <- members[
    grepl(CALIBRATION_SUFFIX, members$Name, ignore.case = TRUE, useBytes = TRUE) &
      !grepl("(^|/)[.]_", members$Name, useBytes = TRUE),
  ]
  if (!nrow(members)) {
    refuse(
      "%s is a zip archive without platform-calibration's PREFIX_PingPong.csv. %s", path,
      "Unpack another tool's output, and save a spreadsheet as CSV"
    )
  }
  if (sum(members$Length) > ARCHIVE_LIMITS[["unpacked_bytes"]]) {
    refuse(
      "%s unpacks to %s, more than the limit of %s", path, format_bytes(sum(members$Length)),
      format_bytes(ARCHIVE_LIMITS[["unpacked_bytes"]])
    )
  }
  members$Name
}

read_archive <- function(path) {
  members <- calibration_members(path)
  prefixes <- unique(sub(CALIBRATION_SUFFIX, "", members, ignore.case = TRUE, useBytes = TRUE))
  if (length(prefixes) > 1) {
    refuse(
      "%s holds several calibrations (%s): unpack it, and name one", path,
      list_some(excerpt(prefixes))
    )
  }
  folder <- tempfile("archive")
  on.exit(unlink(folder, recursive = TRUE))
  unzip_or_refuse(path, files = members, exdir = folder, junkpaths = TRUE)
  require_checksums(path, folder)
  campaign <- tryCatch(read_platform_calibration(folder), smpizoo_error = function(condition) {
    refuse(
      "%s", gsub(paste0(folder, "/"), paste0(path, ": "), conditionMessage(condition), fixed = TRUE)
    )
  })
  campaign$metadata$zoo[["Imported-From"]] <- path
  campaign
}
