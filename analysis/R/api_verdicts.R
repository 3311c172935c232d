# Validating, comparing and checking, for R's users.

#' Validate a platform in SimGrid
#'
#' Replays in SimGrid every experiment that set a parameter, and the patterns, and compares the
#' times. The zoo's samples are those that [fit_model()] left out.
#'
#' @param campaign A campaign from [read_campaign()].
#' @param model Its model, which tells outliers from typical samples.
#' @param platform The path of a platform to judge alone: XML, or a library from
#'   [export_platform()]. Without it, the verdict is about what `smpi-zoo simulate` runs, and the
#'   errors of the campaign's file stand beside it as `plain_error`.
#' @param hostfile The path of a hostfile that names the platform's hosts to use, or `NULL`.
#' @return An object of class `smpizoo_validation`: a list with the `verdict` ("good", "usable" or
#'   "bad"), the `findings` that [caveats()] words, and its `scope`. The `errors` of the zoo's
#'   `replayed` observations are by operation and range, as are those `inside` a node; `flows`,
#'   `speed`, `calls` and `patterns` have a row for each test. `places` and `noise` have the errors
#'   and the percentiles of the library. What was not measured is missing.
#' @examples
#' \dontrun{
#' validation <- validate(read_campaign("results/monday"))
#' plot(validation)
#' }
#' @export
validate <- function(campaign, model = read_model(campaign$path), platform = NULL,
                     hostfile = NULL) {
  path <- platform %||% file.path(campaign$path, "platform.xml")
  validate_platform(campaign, model, path, hostfile, is.null(platform))
}

#' Read a stored validation
#'
#' Reads what `smpi-zoo validate` last found for a campaign's own platform. It needs no SimGrid.
#'
#' @param path The campaign's folder.
#' @return A validation as from [validate()], with at most 1500 `replayed` rows of each operation.
#'   `NULL` if there is none, or if the model or the platform has changed since.
#' @examples
#' read_validation(tempdir())
#' @export
read_validation <- function(path) load_validation(path)

#' Compare campaigns
#'
#' Says in which ranges of sizes the last campaign differs from the earlier ones, by how much, and
#' whether that is more than their noise. Earlier campaigns with the same MPI library and transport
#' variables form one baseline, whose spread counts as noise. A pooled campaign counts as its runs.
#'
#' @param campaigns A list of two or more campaigns from [read_campaign()]. Its names label them.
#' @param tolerance The largest change that is never reported, as a ratio: 0.05 is 5%.
#' @param x A comparison.
#' @param ... Not used.
#' @return An object of class `smpizoo_comparison`, which prints as a table and plots as a figure.
#'   It is a list with `differs` (`TRUE` or `FALSE`) and `baselines`. Each baseline has its
#'   `launches`, some `notes`, and three data frames of the same columns: the `differences` that
#'   are beyond the noise, and the changes in all `decades` and in all narrow `cells` of sizes.
#' @examples
#' before <- after <- example_campaign()
#' is_large <- after$zoo$size_bytes >= 1e5
#' after$zoo$duration_s[is_large] <- 1.2 * after$zoo$duration_s[is_large]
#' comparison <- compare_campaigns(list(monday = before, tuesday = after))
#' comparison
#' plot(comparison)
#' @export
compare_campaigns <- function(campaigns, tolerance = 0.05) {
  comparison <- judge_comparison(campaigns, tolerance)
  comparison$baselines <- lapply(comparison$baselines, function(baseline) {
    c(baseline, list(notes = baseline_notes(baseline)))
  })
  comparison
}

#' Check an SMPI configuration
#'
#' Finds what SimGrid would abort on or silently misread, and simulates a ping-pong on one route.
#'
#' @param path A platform, a `<config>` alone, a list of options, a script that calls `smpirun`, or
#'   a campaign's folder.
#' @param platform The path of the platform that the options go with, or `NULL`.
#' @param hostfile The path of a hostfile whose first two hosts give the route, or `NULL`.
#' @return An object of class `smpizoo_check`: a list with the `findings` (a data frame of
#'   `severity`, `file`, `line`, `problem`, `effect` and `fix`) and the `runs`, one for each
#'   command. As far as SimGrid gets, a run has its `route` and the one-way `times` there.
#' @export
check_configuration <- function(path, platform = NULL, hostfile = NULL) {
  checked <- check_file(path, platform, hostfile)
  checked$findings <- say_check_findings(checked$findings)
  structure(checked, class = "smpizoo_check")
}
