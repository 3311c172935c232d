# The curves of the four operations, from raw samples.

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
  singles <- observed
  if (has_repeats(campaign)) singles <- observations(campaign, operation, FALSE, collapse = FALSE)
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

# The ping-pong goes first, and lends its breakpoints to the others. A send or a late receive
# changes its nature at a threshold, so these curves break there.
fit_curves <- function(campaign, constraints = NULL) {
  thresholds <- unlist(measured_thresholds(campaign$metadata$zoo)[1:2])
  pinned <- list(send = thresholds[2], recv = thresholds)
  fitted <- list(curves = list(), samples = list())
  for (operation in OPERATIONS) {
    observed <- observations(campaign, operation, held_out = FALSE)
    require_enough(observed, operation)
    shared <- unique(c(thresholds, unlist(lapply(fitted$curves, curve_breaks))))
    hints <- list(pinned = pinned[[operation]], shared = shared)
    parts <- fit_operation(campaign, operation, observed, hints, constraints)
    for (name in names(parts)) fitted[[name]][[operation]] <- parts[[name]]
    if (operation == "pingpong") {
      fitted$range_bytes <- range(observed$size_bytes)
      fitted$regimes <- summarise_regimes(parts$curves, observed)
      fitted$steadiness <- judge_steadiness(observed, parts$curves)
      # Pooling has compared its runs already.
      if (is.null(campaign$metadata$zoo[["Pooled-Runs"]])) {
        fitted$steadiness$rate_change <- find_rate_change(observed, parts$curves)
      }
    }
  }
  fitted
}
