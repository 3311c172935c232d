# The curves of the four operations, from raw samples.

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
