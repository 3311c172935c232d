# The platform for S4U programs. They know none of SMPI's overheads, envelope or options, so the
# links and their factors carry the whole one-way time.

# Synchronous messages have no overheads.
all_synchronous <- function(model) {
  model$thresholds[c("detached_from_bytes", "synchronous_from_bytes")] <- 0
  if (length(model$machine$kinds)) {
    model$machine$kinds <- lapply(model$machine$kinds, all_synchronous)
  }
  model
}

s4u_platform <- function(model, nodes = NULL, cores = NULL) {
  model <- all_synchronous(model)
  link <- nominal_link(model)
  require_exportable(smpi_config(model, link), model)
  topology <- model_topology(model, nodes, cores)
  topology$overheads <- NULL
  factors <- transfer_config(solve_smpi(model, link)$transfer, link, envelope_bytes = 0)
  config <- c("network/model" = "SMPI", factors, UNDISTORTED, topology$config)
  new_platform(topology, config, burst_bytes = burst_bytes(model))
}
