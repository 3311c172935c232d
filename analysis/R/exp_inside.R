# Intra-node ping-pongs, from the costs experiment or from jumbo: the model's `inside`.

# The ping-pongs inside one node, as a campaign of their own; NULL if there are too few to fit.
# Those of the costs experiment come first: jumbo's ranks are more, and may have shared cores.
inside_campaign <- function(campaign) {
  alone <- campaign$costs[campaign$costs$place == "inside" & campaign$costs$test == "clean", ]
  if (NROW(alone) >= 2 * FEWEST_OBSERVATIONS) {
    trips <- data.frame(
      operation = factor("pingpong", OPERATIONS), alone[c("size_bytes", "start_s")],
      duration_s = 2 * alone$duration_s
    )
    new_campaign(NULL, list(zoo = campaign$metadata$costs), list(zoo = trips))
  } else if (NROW(campaign$local) >= 2 * FEWEST_OBSERVATIONS) {
    new_campaign(NULL, list(zoo = campaign$metadata$jumbo), list(zoo = campaign$local))
  }
}

inside_threshold <- function(metadata) {
  metadata_number(metadata, "Inside-Synchronous-From-Bytes", Inf)
}

# A curve that breaks at `threshold`, if there are samples enough on both sides.
curve_around <- function(rows, threshold) {
  sides <- table(factor(rows$size_bytes >= threshold, c(FALSE, TRUE)))
  segment_curve(rows, list(pinned = threshold[min(sides) >= 2 * FEWEST_PER_PIECE]))$curve
}

fit_inside <- function(campaign) {
  local <- inside_campaign(campaign)
  if (!is.null(local)) {
    observed <- observations(local, "pingpong", held_out = FALSE)
    curve <- curve_around(observed, inside_threshold(local$metadata$zoo))
    list(
      range_bytes = range(observed$size_bytes), pingpong = curve,
      noise = describe_noise(observed, curve)
    )
  }
}
