# Where an experiment's ranks ran, and which of its rows were oversubscribed: their ranks
# outnumbered the cores. Fits and trials all ask here.

# On oversubscribed cores, anything shorter times the scheduler.
SHORTEST_OVERSUBSCRIBED_S <- 2e-3

layout_name <- function(rows) sprintf("%.0fx%.0f", rows$nodes, rows$ranks_per_node)

oversubscribed_rows <- function(campaign, experiment, rows) {
  metadata <- campaign$metadata[[experiment]]
  switch(experiment,
    fullnode = layout_name(rows) %in% metadata_list(metadata, "Crowded"),
    patterns = is_oversubscribed(metadata) & rows$ranks == max(rows$ranks),
    is_oversubscribed(metadata)
  )
}

# `time_s` are those of one operation, in order of size. No message needs longer than a larger one.
times_the_scheduler <- function(time_s, is_oversubscribed) {
  is_oversubscribed & rev(cummin(rev(time_s))) < SHORTEST_OVERSUBSCRIBED_S
}
