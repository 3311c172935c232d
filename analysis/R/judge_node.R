# The trial of the memory: the triad on each number of cores.

memory_trial <- function(campaign, model) {
  if (!identical(model[["memory"]]$source, "measured")) {
    return(NULL)
  }
  rates <- summarise_node(campaign)
  cells <- rates[rates$is_uncached, ]
  samples <- merge(campaign[["node"]], cells[c("cores", "working_set_bytes")])
  rows <- data.frame(cores = cells$cores, bytes = cells$working_set_bytes)
  # As if timed on a far faster machine, so that the rate of one core is tried too.
  rows$alone_s <- rows$bytes / cells$bytes_per_s[1] / 8
  times <- split(samples$duration_s / samples$sweeps, samples$cores)
  timed_trial(rows["cores"], times, \(platform, hosts) simulate_triads(platform, hosts[1], rows))
}
