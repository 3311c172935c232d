# The formats of other tools. Those that are several files have `recognises(path)`, which is cheap,
# and `read(path)`, which returns a campaign. Those that are text have `find_runs(sheet)`, since one
# job's log can hold the tables of several tools.
import_formats <- function() {
  list(
    "platform-calibration" = list(
      recognises = is_calibration, read = read_platform_calibration
    ),
    "platform-calibration's zip archive" = list(recognises = is_zip, read = read_archive),
    "OSU, IMB, perftest, libfabric, SKaMPI" = list(find_runs = find_suite_runs),
    NetPIPE = list(find_runs = find_netpipe_runs)
  )
}

refuse_options <- function(options, path, reason) {
  if (length(options)) {
    refuse_usage("--%s does not apply: %s %s", chartr("_", "-", names(options)[1]), path, reason)
  }
}

# Text that no tool claims may still be a plain table.
find_runs <- function(sheet, options) {
  finders <- lapply(import_formats(), `[[`, "find_runs")
  runs <- if (is.null(options$columns)) {
    unlist(lapply(Filter(length, finders), function(find) find(sheet)), FALSE, FALSE)
  }
  if (!length(runs)) {
    runs <- find_plain_runs(sheet, options)
    return(runs %||% refuse(
      "%s holds no table of sizes and times, and no output of a known tool (%s)", sheet$path,
      paste(names(import_formats()), collapse = ", ")
    ))
  }
  for (run in Filter(function(run) is.null(run$unfit), runs)) {
    trips <- run$reading$trips
    agrees <- list(
      time_unit = run$reading$time_unit, size_unit = "B", one_way = trips == 1,
      round_trip = trips == 2
    )
    stated <- options[setdiff(names(options), "runs")]
    refuse_options(
      stated[!mapply(identical, stated, agrees[names(stated)]) %in% TRUE], sheet$path, sprintf(
        "is from %s, which gives bytes and %s in %s", run$name,
        c("one-way times", "round trips")[trips], agrees$time_unit
      )
    )
  }
  runs[order(vapply(runs, `[[`, 1, "line"))]
}

import_campaign <- function(path, options = list()) {
  for (format in import_formats()) {
    if (!is.null(format$read) && format$recognises(path)) {
      refuse_options(options, path, "is no table of sizes and times")
      return(format$read(path))
    }
  }
  if (!file.exists(path)) refuse("%s is missing: no such folder, file or prefix of files", path)
  if (holds_benchmark_tables(path)) {
    refuse_usage(
      "%s is a folder of IMB's or OSU's tables: say how many ranks shared a node, with %s", path,
      "--table-ranks-per-node K. For one ping-pong alone, name its file"
    )
  }
  if (dir.exists(path)) {
    refuse(
      "%s is neither a campaign (a folder with zoo.csv) nor a folder of %s. %s", path,
      "platform-calibration's files", "For another tool's output, name the file"
    )
  }
  pooled_campaign(find_runs(read_sheet(path), options), path, options$runs)
}
