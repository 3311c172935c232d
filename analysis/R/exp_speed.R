# A node's cores and their speed: the model's `node`.

SPEED_COLUMNS <- list(rank = "size", flops = "count", start_s = "number", duration_s = "seconds")

speed_experiment <- function() {
  list(
    tables = list(speed = SPEED_COLUMNS),
    fit = function(campaign, summary, model) list(node = fit_node(campaign))
  )
}

# A core that is shared has two speeds, and the median would leap from one to the other.
kernel_speed <- function(timings) 1 / typical_mean(timings$duration_s / timings$flops)

fit_node <- function(campaign) {
  metadata <- campaign$metadata$speed
  if (NROW(campaign$speed)) {
    list(
      processor = metadata[["Processor"]] %||% "unknown",
      cores = metadata_number(metadata, "Cores-Per-Node", 1),
      sockets = metadata_number(metadata, "Sockets", 1),
      flops_per_s = kernel_speed(campaign$speed)
    )
  }
}
