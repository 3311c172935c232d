FEWEST_OBSERVATIONS <- 20
FEWEST_SIZES <- 8

require_enough <- function(observed, operation) {
  sizes <- data.table::uniqueN(observed$size_bytes)
  if (nrow(observed) < FEWEST_OBSERVATIONS || sizes < FEWEST_SIZES) {
    refuse(
      "too few samples of %s: %d to fit, at %d sizes; a fit needs %d, at %d sizes or more",
      operation, nrow(observed), sizes, FEWEST_OBSERVATIONS, FEWEST_SIZES
    )
  }
  if (operation == "pingpong" && median(observed$time_s) < SHORTEST_TIME_S) {
    refuse("most ping-pongs took no time at all: the timer is too coarse, or the file is garbled")
  }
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
    }
  }
  fitted
}

# Seconds for each call that the campaign timed.
fit_calls <- function(campaign) {
  calls <- campaign$calls
  each_s <- split((calls$duration_s - timer_cost(campaign)) / calls$count, calls$call, drop = TRUE)
  each_s <- each_s[intersect(c("wtime", "iprobe", "test"), names(each_s))]
  stats::setNames(
    lapply(each_s, function(times) max(typical_mean(times), 0)), sprintf("%s_s", names(each_s))
  )
}

#' Fit a model to a campaign
#'
#' Segments the curve of each operation into affine pieces, on four fifths of the samples. The
#' others are left for [validate()].
#'
#' @param campaign A campaign from [read_campaign()].
#' @param pin Sizes in bytes at which a piece must start. An entry that is named after an operation
#'   holds for that one alone: `c(1420, send = 65536)`.
#' @param forbid A list of ranges `c(from, to)` in which no piece may start, named likewise. A
#'   single size stands for all within 10% of it.
#' @param precision A goal in percent: the model says whether every piece is known that well.
#' @return An object of class `smpizoo_model`: a list with the fields of `model.json`.
#' @examples
#' campaign <- example_campaign()
#' fit_model(campaign)
#' coef(fit_model(campaign, pin = c(pingpong = 1500), forbid = list(c(10, 1000))))
#' @export
fit_model <- function(campaign, pin = NULL, forbid = NULL, precision = NULL) {
  constraints <- read_constraints(pin, forbid)
  metadata <- campaign$metadata$zoo %||% refuse("%s has no zoo to fit a model to", campaign$path)
  fitted <- if (is_pingpong_only(campaign)) {
    fit_pingpong_only(campaign, constraints)
  } else {
    fit_curves(campaign, constraints)
  }
  hosts <- metadata_list(metadata, "Hosts")
  if (length(hosts) < 2) refuse("%s: the Hosts line must name two hosts", attr(metadata, "path"))
  sharing <- fit_sharing(campaign)
  model <- new_model(list(
    source = metadata[["Source"]] %||% "unknown",
    mpi_library = metadata[["MPI-Library"]] %||% "unknown",
    hosts = hosts,
    range_bytes = fitted$range_bytes,
    thresholds = fitted$thresholds %||%
      settle_thresholds(metadata, fitted$curves, fitted$range_bytes),
    curves = fitted$curves,
    calls = fit_calls(campaign),
    regimes = fitted$regimes,
    sharing = sharing,
    node = fit_node(campaign),
    local = fit_local(campaign),
    samples = fitted$samples,
    caveats = as.character(c(campaign_caveats(campaign), sharing_caveats(sharing)))
  ))
  with_certainty(model, fitted, constraints, metadata, precision)
}
