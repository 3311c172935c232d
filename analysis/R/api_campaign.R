# Campaigns and spy logs, for R's users.

#' Read a campaign
#'
#' Reads the raw samples of a campaign, or the files of another tool as if they were one.
#'
#' @param path A campaign's folder; or a file, folder or prefix that another tool wrote.
#' @param options How to read another tool's table, from [import_options()].
#' @return An object of class `smpizoo_campaign`: a list with a data frame for each table of
#'   samples (`zoo`, `calls`, ...), and `metadata`, a list of strings for each experiment.
#' @examples
#' table <- tempfile(fileext = ".csv")
#' sizes <- 2^(0:20)
#' writeLines(c("size (B),time (us)", sprintf("%.0f,%.3f", sizes, 2 + sizes / 5000)), table)
#' read_campaign(table)
#' @export
read_campaign <- function(path, options = import_options()) load_campaign(path, options)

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

#' A campaign to try the package on
#'
#' Draws samples from an invented network with three pieces, a second mode of noise and a few
#' outliers. Nothing is measured. The samples are always the same.
#'
#' @return A campaign, as from [read_campaign()].
#' @examples
#' campaign <- example_campaign()
#' head(campaign$zoo)
#' fit_model(campaign)
#' @export
example_campaign <- function() {
  count <- 6000
  # Multiples of an irrational number fill the unit interval, and leave the user's seed alone.
  evenly <- function(prime) (seq_len(count)^2 * sqrt(prime)) %% 1
  one_way <- new_curve(c(0, 1500, 65536), c(2, 5, 40) * 1e-6, c(1, 0.8, 0.4) * 1e-9)
  size_bytes <- floor(1e7^evenly(2))
  operation <- factor(OPERATIONS[ceiling(4 * evenly(3))], OPERATIONS)
  time_s <- curve_time(one_way, size_bytes)
  overhead_s <- 3e-7 + 1e-10 * size_bytes
  is_overhead <- operation == "isend" | (operation != "pingpong" & size_bytes < 65536)
  time_s[is_overhead] <- ifelse(size_bytes < 65536, overhead_s, 1e-6)[is_overhead]
  slowdown <- c(1, 1.3, 4)[findInterval(evenly(5), c(0, 0.8, 0.99))]
  duration_s <- time_s * (1 + (operation == "pingpong")) * slowdown *
    stats::qlnorm(evenly(7), sdlog = 0.03)
  metadata <- list(
    "Format-Version" = "1", Source = "example_campaign(): invented samples", Hosts = "left, right",
    Finished = "yes"
  )
  new_campaign(NULL, list(zoo = metadata), list(
    zoo = data.frame(operation, size_bytes, start_s = cumsum(duration_s) - duration_s, duration_s),
    calls = no_calls()
  ))
}

#' Read a log of the spy
#'
#' Reads what `smpi-zoo spy` logged of a program. Where the `smpi-zoo` command is on the `PATH`, the
#' tables are first brought up to date with the raw records, which matters after a killed run.
#'
#' @param path The log's folder.
#' @return An object of class `smpizoo_spy_log`: a list with the data frames `ranks`, `resources`,
#'   `threads`, `messages`, `calls`, `sizes` and `load`, and `metadata`, a list of strings.
#' @examples
#' \dontrun{
#' log <- read_spy_log("results/spy")
#' xtabs(bytes ~ source + destination, log$messages)
#' }
#' @export
read_spy_log <- function(path) load_spy_log(path)
