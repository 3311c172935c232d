# The part of the model that lies inside one node: its cores, their speed, its own messages.

SPEED_COLUMNS <- list(rank = "size", flops = "count", start_s = "number", duration_s = "seconds")

speed_experiment <- function() {
  list(
    tables = list(speed = SPEED_COLUMNS),
    fit = function(campaign, summary, model) list(node = fit_node(campaign))
  )
}

kernel_speed <- function(timings) median(timings$flops / timings$duration_s)

fit_node <- function(campaign) {
  metadata <- campaign$metadata$speed
  if (NROW(campaign$speed)) {
    list(
      processor = metadata[["Processor"]] %||% "unknown",
      cores = metadata_number(metadata, "Cores-Per-Node", 1),
      flops_per_s = kernel_speed(campaign$speed)
    )
  }
}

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
