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
      list(sharing = fit_sharing(campaign, summary), local = fit_local(campaign))
    },
    findings = function(model) sharing_findings(model$sharing)
  )
}

# The table of `tests`, and what they say of the `switches` between four nodes.
summarise_jumbo <- function(campaign) {
  tests <- jumbo_summary(campaign)
  if (!is.null(tests)) list(tests = tests, switches = fit_switches(tests, campaign$metadata$jumbo))
}
