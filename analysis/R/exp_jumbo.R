# Jumbo: flows with and without rivals, and messages inside a node.

jumbo_experiment <- function() {
  list(
    tables = list(jumbo = list(
      round = "count", phase = "count", test = JUMBO_TESTS, flow = "count", traffic = JUMBO_TRAFFIC,
      source = "size", destination = "size", pacing = "number", size_bytes = "size",
      pause_s = "seconds", start_s = "number", duration_s = "seconds"
    ), local = ZOO_COLUMNS),
    summarise = summarise_jumbo,
    write = function(summary, campaign, folder) {
      write_table(summary$tests, file.path(folder, "jumbo-summary.csv"))
    },
    derived = "jumbo-summary.csv",
    fit = function(campaign, summary, model) {
      fields <- fit_flows(campaign, summary)
      c(fields, list(inside = fit_inside(campaign)), streamed_wire(model, fields$sharing))
    },
    findings = function(model) c(sharing_findings(model$sharing), direction_findings(model$sharing))
  )
}

# The table of `tests`, and what they say of `directions`, and of the `switches` between four nodes.
summarise_jumbo <- function(campaign) {
  if (!NROW(campaign$jumbo)) {
    return(NULL)
  }
  metadata <- campaign$metadata$jumbo
  phases <- jumbo_phases(campaign$jumbo)
  tests <- summarise_phases(phases)
  list(
    tests = tests, switches = fit_switches(tests, metadata),
    directions = fit_directions(lone_flows(phases), metadata_list(metadata, "Hosts"))
  )
}
