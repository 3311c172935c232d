# One operation's curve, with its follow-ups, its intervals and its noise. `observed` are the
# samples of random size that the fit may use.
fit_operation <- function(campaign, operation, observed, hints, constraints) {
  hints <- constrain_hints(hints, constraints, operation, observed$size_bytes)
  hints$is_call <- operation != "pingpong"
  followed <- with_follow_ups(observed, campaign, operation)
  segmented <- segment_curve(followed, hints)
  located <- locate_breakpoints(
    followed, follow_ups(campaign, operation, "breakpoint"), segmented$curve, hints
  )
  pieces <- piece_errors(followed, segmented, located)
  has_repeats <- identical(campaign$metadata$zoo[["Repeats-In-A-Row"]], "yes")
  singles <- observed
  if (has_repeats) singles <- observations(campaign, operation, FALSE, collapse = FALSE)
  list(
    curves = located$curve,
    samples = list(
      fitted = sum(segmented$kept), outliers = sum(!segmented$kept),
      follow_ups = sum(campaign[["followup"]]$operation == operation)
    ),
    uncertainty = list(pieces = pieces, breakpoints = located$intervals),
    noise = describe_noise(singles, located$curve, nrow(singles) / nrow(observed))
  )
}

# Adds the fields that say how sure the model is, where the samples allowed that.
with_certainty <- function(model, fitted, constraints, metadata, precision) {
  for (name in c("uncertainty", "noise", "steadiness")) model[[name]] <- fitted[[name]]
  if (is.null(model$uncertainty) && length(c(constraints, precision))) {
    refuse("pinning, forbidding and a precision need single samples, which this input lacks")
  }
  model$constraints <- constraints
  model$precision <- judge_precision(model, metadata, check_precision(precision))
  model
}
