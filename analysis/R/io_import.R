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

#' Say how to read a table of sizes and times
#'
#' What a file does not say by itself. An option that contradicts the file is an error.
#'
#' @param time_unit,size_unit The units of a plain table, such as `"us"` and `"KiB"`.
#' @param round_trip,one_way Whether a plain table's times are round trips, or one way.
#' @param columns The size's and the time's column in a plain table, by number or by name.
#' @param runs The numbers of the runs to pool, counted from the top of the file.
#' @param table_ranks_per_node For a folder of IMB's or OSU's tables, how many ranks shared a node.
#' @return A list for [read_campaign()].
#' @export
import_options <- function(time_unit = NULL, size_unit = NULL, round_trip = FALSE, columns = NULL,
                           runs = NULL, one_way = FALSE, table_ranks_per_node = NULL) {
  if (isTRUE(round_trip) && isTRUE(one_way)) refuse_usage("--round-trip contradicts --one-way")
  if (!length(columns) %in% c(0, 2)) refuse_usage("--columns takes two columns: SIZE,TIME")
  if (!all(grepl("^[1-9][0-9]{0,5}$", runs))) refuse_usage("--runs takes numbers, such as 1,3")
  if (!all(grepl("^[1-9][0-9]{0,3}$", table_ranks_per_node))) {
    refuse_usage("--table-ranks-per-node takes a whole number from 1 to 9999")
  }
  Filter(length, list(
    time_unit = unit_option(time_unit, "time"), size_unit = unit_option(size_unit, "size"),
    round_trip = if (isTRUE(round_trip)) TRUE, columns = as.character(columns),
    runs = unique(as.integer(runs)), one_way = if (isTRUE(one_way)) TRUE,
    table_ranks_per_node = as.numeric(table_ranks_per_node)
  ))
}

unit_option <- function(text, quantity) {
  if (is.null(text)) {
    return(NULL)
  }
  name <- unit_named(plain_ascii(text), quantity)
  if (is.na(name)) {
    refuse_usage(
      "--%s-unit takes one of %s, not '%s'", quantity, unit_names(quantity), excerpt(text)
    )
  }
  name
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
