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
local_campaign <- function(campaign) {
  if (NROW(campaign$local) >= 2 * FEWEST_OBSERVATIONS) {
    new_campaign(NULL, list(zoo = campaign$metadata$jumbo), list(zoo = campaign$local))
  }
}

fit_local <- function(campaign) {
  local <- local_campaign(campaign)
  if (!is.null(local)) {
    observed <- observations(local, "pingpong", held_out = FALSE)
    curve <- segment_curve(observed)$curve
    list(
      range_bytes = range(observed$size_bytes), pingpong = curve,
      noise = describe_noise(observed, curve)
    )
  }
}
