# From a campaign to its model: the zoo's curves, then each experiment's fields.

fit_campaign <- function(campaign, pin = NULL, forbid = NULL, precision = NULL,
                         summaries = experiment_summaries(campaign)) {
  model <- fit_zoo(campaign, read_constraints(pin, forbid), precision)
  ran <- experiments_of(campaign)
  for (name in names(ran)) {
    experiment <- ran[[name]]
    if (!is.null(experiment$fit)) {
      fields <- Filter(length, experiment$fit(campaign, summaries[[name]], model))
      model[names(fields)] <- fields
    }
  }
  findings <- campaign_findings(campaign)
  for (experiment in ran) {
    if (!is.null(experiment$findings)) findings <- c(findings, experiment$findings(model))
  }
  model$findings <- as.list(c(findings, wire_findings(campaign, model)))
  model
}

fit_zoo <- function(campaign, constraints, precision) {
  metadata <- campaign$metadata$zoo %||% refuse("%s has no zoo to fit a model to", campaign$path)
  require_budget(campaign)
  fitted <- if (is_pingpong_only(campaign)) {
    fit_pingpong_only(campaign, constraints)
  } else {
    fit_curves(campaign, constraints)
  }
  hosts <- metadata_list(metadata, "Hosts")
  if (length(hosts) < 2) refuse("%s: the Hosts line must name two hosts", attr(metadata, "path"))
  model <- new_model(list(
    source = metadata[["Source"]] %||% "unknown",
    started = metadata[["Started"]],
    mpi_library = metadata[["MPI-Library"]] %||% "unknown",
    transport = name_transport(metadata),
    hosts = hosts,
    range_bytes = fitted$range_bytes,
    thresholds = fitted$thresholds %||%
      settle_thresholds(metadata, fitted$curves, fitted$range_bytes),
    curves = fitted$curves,
    regimes = fitted$regimes,
    samples = fitted$samples
  ))
  with_certainty(model, fitted, constraints, metadata, precision)
}

# The curves and intervals of a campaign that is still being measured, and whose other experiments
# may have no samples yet. NULL while the zoo has too few.
fit_zoo_so_far <- function(path) {
  tables <- campaign_tables()[c("zoo", "followup")]
  tables <- tables[file.exists(file.path(path, paste0(names(tables), ".meta")))]
  if (!length(tables)) refuse("%s holds no zoo: does rank 0 see the same folder?", path)
  metadata <- Map(\(name) read_metadata(file.path(path, paste0(name, ".meta"))), names(tables))
  campaign <- new_campaign(path, metadata, Map(function(name, table) {
    read_campaign_table(path, name, table$columns, metadata[[name]])
  }, names(tables), tables))
  fitted <- tryCatch(fit_curves(campaign), smpizoo_error = function(condition) NULL)
  if (!is.null(fitted)) with_certainty(new_model(fitted), fitted, NULL, metadata$zoo, NULL)
}
