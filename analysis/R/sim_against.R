# A prediction beside a real run that the spy logged.

require_comparable <- function(log, trace = NULL) {
  if (!nrow(log$ranks) || any(log$ranks$world > 0)) {
    launches <- if (nrow(log$ranks)) "several" else "none"
    refuse("%s must log one MPI launch, and holds %s", log$path, launches)
  }
  if (is_folded(log)) refuse("%s is of a folded run, which only --trace can take", log$path)
  if (any(log$resources$ended != "finalized")) refuse("the run in %s did not finish", log$path)
  if (!is.null(trace) && nrow(trace$ranks) != nrow(log$ranks)) {
    refuse("the trace has %d ranks, and %s has %d", nrow(trace$ranks), log$path, nrow(log$ranks))
  }
}

# Beyond this, a real run and a simulation are not of the same work.
SAME_CALLS_RATIO <- 1.1

# The sends, receives and collectives of both, if they differ. `simulated` counts each call.
differing_counts <- function(log, simulated) {
  steady <- log$calls[log$calls$kind %in% c("point-to-point", "collective"), ]
  counts <- c(sum(steady$calls), sum(simulated[names(simulated) %in% steady$call]))
  if (max(counts) > SAME_CALLS_RATIO * min(counts)) counts
}

against_findings <- function(log, model, prediction) {
  placement <- prediction$placement
  # A replay and the short runs of --steps count other calls than the program's.
  is_whole_program <- is.null(prediction$tally) && is.null(prediction$stepping)
  counts <- if (is_whole_program) differing_counts(log, prediction$counts)
  c(
    if (length(counts)) finding("other_work", "doubt", counts = counts),
    if (is_simulated_log(log)) finding("simulated_reference", "doubt"),
    library_finding("other_library", log, model),
    if ("shared-cores" %in% spy_codes(log)) finding("real_cores_shared", "doubt"),
    if (!is_placed_as_logged(log, placement)) finding("other_placement", "doubt")
  )
}

# `parts` has a mean rank's `real_s` and `predicted_s` for computing and each kind of call.
compare_with_run <- function(prediction, log, model) {
  calls <- log$calls
  real <- time_parts(log$ranks$span_s, call_group(calls), calls$duration_s)
  part <- union(real$part, prediction$parts$part)
  seconds <- function(parts) vapply(part, \(name) sum(parts$time_s[parts$part == name]), 1)
  list(
    real_s = max(log$ranks$span_s), error = prediction$span_s / max(log$ranks$span_s) - 1,
    parts = data.frame(part, real_s = seconds(real), predicted_s = seconds(prediction$parts)),
    findings = against_findings(log, model, prediction)
  )
}
