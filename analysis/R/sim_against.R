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

against_findings <- function(log, model, placement) {
  c(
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
    findings = against_findings(log, model, prediction$placement)
  )
}
