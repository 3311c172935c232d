# Comparisons as R's users get them: with notes on each baseline.

SETUP_TITLES <- c(
  setting = "Setting", hosts = "Hosts", threshold = "Sends wait for the receiver from (bytes)"
)

baseline_notes <- function(baseline) {
  side <- function(name) vapply(baseline$setup, function(sides) list_some(sides[[name]]), "")
  runs <- baseline$verdicts
  is_disputed <- runs$use == "pooled" & nzchar(runs$note)
  c(
    sprintf(
      "%s: %s; the baseline has %s.", SETUP_TITLES[names(baseline$setup)], side("judged"),
      side("baseline")
    ),
    sprintf("In the baseline: %s", c(
      fault_sentences(runs),
      sprintf("It disagrees with itself: %s is %s.", runs$run, runs$note)[is_disputed]
    ))
  )
}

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
