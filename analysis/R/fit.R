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
fit_curves <- function(campaign) {
  thresholds <- unlist(measured_thresholds(campaign$metadata$zoo)[1:2])
  pinned <- list(send = thresholds[2], recv = thresholds)
  fitted <- list(curves = list(), samples = list())
  for (operation in OPERATIONS) {
    observed <- observations(campaign, operation, held_out = FALSE)
    require_enough(observed, operation)
    shared <- unique(c(thresholds, unlist(lapply(fitted$curves, curve_breaks))))
    segmented <- segment_curve(observed, list(pinned = pinned[[operation]], shared = shared))
    fitted$curves[[operation]] <- segmented$curve
    fitted$samples[[operation]] <- list(
      fitted = sum(segmented$kept), outliers = sum(!segmented$kept)
    )
    if (operation == "pingpong") {
      fitted$range_bytes <- range(observed$size_bytes)
      fitted$regimes <- summarise_regimes(segmented$curve, observed)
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
#' @return An object of class `smpizoo_model`: a list with the fields of `model.json`.
#' @export
fit_model <- function(campaign) {
  metadata <- campaign$metadata$zoo
  fitted <- if (is_pingpong_only(campaign)) fit_pingpong_only(campaign) else fit_curves(campaign)
  hosts <- metadata_list(metadata, "Hosts")
  if (length(hosts) < 2) refuse("%s: the Hosts line must name two hosts", attr(metadata, "path"))
  new_model(list(
    source = metadata[["Source"]] %||% "unknown",
    mpi_library = metadata[["MPI-Library"]] %||% "unknown",
    hosts = hosts,
    range_bytes = fitted$range_bytes,
    thresholds = fitted$thresholds %||% settle_thresholds(metadata, fitted$curves, fitted$range_bytes),
    curves = fitted$curves,
    calls = fit_calls(campaign),
    regimes = fitted$regimes,
    samples = fitted$samples,
    caveats = as.character(campaign_caveats(campaign))
  ))
}
