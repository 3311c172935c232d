# platform-calibration writes PREFIX_{PingPong,Isend,Recv,Iprobe,Test,Wtime}.csv, without headers.

CALIBRATION_SUFFIX <- "_(PingPong|Isend|Recv|Iprobe|Test|Wtime)[.]csv$"

# One version of the tool times ten million calls of MPI_Wtime in a row, another each call. One call
# takes from a nanosecond to a tenth of a millisecond, so a duration tells which.
wtime_calls <- function(duration_s) {
  c(1, NA, 1e7)[findInterval(median(duration_s), c(0, 1e-4, 1e-2))]
}

calibration_files <- function(folder) list.files(folder, CALIBRATION_SUFFIX, ignore.case = TRUE)

calibration_prefix <- function(file) sub(CALIBRATION_SUFFIX, "", file, ignore.case = TRUE)

# `path` is a prefix, one of the files, or their folder.
calibration_prefixes <- function(path) {
  wanted <- c(calibration_prefix(basename(path)), sub("_$", "", basename(path)))
  beside <- intersect(wanted, calibration_prefix(calibration_files(dirname(path))))
  if (length(beside)) {
    return(file.path(dirname(path), beside[1]))
  }
  file.path(path, unique(calibration_prefix(calibration_files(path))))
}

# Anyone may name a table lab_pingpong.csv. The tool's own rows start with the name of a call.
is_calibration <- function(path) {
  if (!length(calibration_prefixes(path))) {
    return(FALSE)
  }
  if (!utils::file_test("-f", path)) {
    return(TRUE)
  }
  require_file(path)
  first_cells <- peek_cells(path, 0, 2e4)$cells[, 1]
  any(grepl("^mpi_(i?send|recv|iprobe|test|wtime)$", tolower(first_cells)))
}

calibration_path <- function(prefix, name) {
  wanted <- sprintf("%s_%s.csv", basename(prefix), name)
  files <- calibration_files(dirname(prefix))
  file.path(dirname(prefix), c(files[tolower(files) == tolower(wanted)], wanted)[1])
}

read_calibration_rows <- function(path, calls) {
  columns <- list(call = calls, size_bytes = "size", start_s = "number", duration_s = "seconds")
  read_table(path, columns, has_header = FALSE)
}

# Each send is followed by the receive of its answer.
read_calibration_pingpong <- function(path) {
  rows <- read_calibration_rows(path, c("MPI_Send", "MPI_Recv"))
  if (nrow(rows) %% 2 == 1 && all(as.integer(rows$call) == rep_len(1:2, nrow(rows)))) {
    refuse("%s is cut: its last MPI_Send has no MPI_Recv", path)
  }
  sends <- rows[seq(1, nrow(rows), 2), ]
  answers <- rows[seq_len(nrow(sends)) * 2, ]
  paired <- sends$call == "MPI_Send" & answers$call == "MPI_Recv" &
    sends$size_bytes == answers$size_bytes
  if (!isTRUE(all(paired))) {
    refuse(
      "%s is garbled at row %d: expected an MPI_Send, then an MPI_Recv of the same size", path,
      2 * which(!paired %in% TRUE)[1] - 1
    )
  }
  round_trips <- sends
  round_trips$duration_s <- signif(sends$duration_s + answers$duration_s, 12)
  list(pingpong = round_trips, send = sends)
}

read_calibration_calls <- function(prefix) {
  names <- c(wtime = "Wtime", iprobe = "Iprobe", test = "Test")
  paths <- vapply(names, calibration_path, "", prefix = prefix)
  tables <- lapply(names(names)[file.exists(paths)], function(call) {
    rows <- read_calibration_rows(paths[[call]], paste0("MPI_", names[[call]]))
    count <- if (call == "wtime") wtime_calls(rows$duration_s) else 1
    if (is.na(count)) {
      caution("left out %s: its times are neither of one call nor of 10^7", paths[[call]])
      return(NULL)
    }
    data.frame(call, count, rows[c("start_s", "duration_s")])
  })
  bind_rows(c(list(no_calls()), tables))
}

no_calls <- function() {
  data.frame(call = character(), count = numeric(), start_s = numeric(), duration_s = numeric())
}

read_platform_calibration <- function(path) {
  prefix <- calibration_prefixes(path)
  if (length(prefix) > 1) {
    refuse("%s holds several calibrations; name one: %s", path, paste(prefix, collapse = ", "))
  }
  files <- vapply(c("PingPong", "Isend", "Recv"), calibration_path, "", prefix = prefix)
  samples <- c(read_calibration_pingpong(files[["PingPong"]]), list(
    isend = read_calibration_rows(files[["Isend"]], "MPI_Isend"),
    recv = read_calibration_rows(files[["Recv"]], "MPI_Recv")
  ))
  counts <- vapply(samples[c("pingpong", "isend", "recv")], nrow, 1L)
  metadata <- list("Repeats-In-A-Row" = "yes")
  if (min(counts) < max(counts)) {
    metadata <- c(metadata, findings_as_metadata(finding(
      "file_shorter", "doubt",
      files = basename(files[c(which.min(counts), which.max(counts))]), samples = range(counts)
    )))
  }
  zoo <- bind_rows(Map(function(operation, rows) {
    data.frame(operation, rows[-1], row.names = NULL)
  }, names(samples), samples))
  imported_campaign("platform-calibration", prefix, zoo, read_calibration_calls(prefix), metadata)
}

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
