# A prediction beside a real run that the spy logged.

require_comparable <- function(log, trace = NULL) {
  if (!nrow(log$ranks) || any(log$ranks$world > 0)) {
    launches <- if (nrow(log$ranks)) "several" else "none"
    refuse("%s must log one MPI launch, and holds %s", log$path, launches)
  }
  if (any(log$resources$ended != "finalized")) refuse("the run in %s did not finish", log$path)
  if (!is.null(trace) && nrow(trace$ranks) != nrow(log$ranks)) {
    refuse("the trace has %d ranks, and %s has %d", nrow(trace$ranks), log$path, nrow(log$ranks))
  }
}

# Libraries are told apart by their name and version, which their descriptions start with.
library_name <- function(description) {
  name <- regmatches(description, regexpr("^[^0-9]*[0-9]+([.][0-9]+)*", description))
  gsub("version|[^a-z0-9.]", "", tolower(name))
}

against_findings <- function(log, model, placement) {
  used <- log$metadata[["MPI-Library"]]
  nodes <- function(hosts) match(hosts, unique(hosts))
  c(
    if (isTRUE(library_name(used) != library_name(model$mpi_library))) {
      finding("other_library", "doubt", used = used, measured = model$mpi_library)
    },
    if ("shared-cores" %in% spy_codes(log)) finding("real_cores_shared", "doubt"),
    if (!identical(nodes(log$resources$host), nodes(placement))) finding("other_placement", "doubt")
  )
}

# `parts` has a mean rank's `real_s` and `predicted_s` for computing and each kind of call.
compare_with_run <- function(prediction, log, model) {
  calls <- log$calls
  real <- time_parts(log$ranks$span_s, call_kind(calls$call), calls$duration_s)
  part <- union(real$part, prediction$parts$part)
  seconds <- function(parts) vapply(part, \(name) sum(parts$time_s[parts$part == name]), 1)
  list(
    real_s = max(log$ranks$span_s), error = prediction$span_s / max(log$ranks$span_s) - 1,
    parts = data.frame(part, real_s = seconds(real), predicted_s = seconds(prediction$parts)),
    findings = against_findings(log, model, prediction$placement)
  )
}
