# `fit` with several inputs, or with a folder of runs.

fit_inputs <- function(inputs, options) {
  if (length(inputs) == 1 && !is_pool(inputs)) {
    return(run_fit(inputs, options))
  }
  output <- options[["output"]] %||% if (length(inputs) == 1) inputs
  if (is.null(output)) refuse_usage("several inputs need -o DIR, the campaign that pools them")
  reading <- parse_import_flags(options)
  if (length(inputs) > 1 || !same_folder(inputs, output)) {
    gather_runs(inputs, output, function(input) read_campaign(input, reading))
  } else {
    refuse_options(reading, inputs, "is a campaign")
  }
  folders <- build_pools(output)
  options[c("output", chartr("_", "-", names(formals(import_options))))] <- NULL
  statuses <- vapply(folders, fit_pool, 1L, options, is_alone = length(folders) == 1)
  if (length(folders) > 1) {
    writeLines(c(
      "Runs with other settings are never averaged. Each setting has its campaign and platform:",
      paste0("  ", folders), "`smpi-zoo compare` says where two of them differ."
    ))
  }
  for (folder in setdiff(list.dirs(file.path(output, "settings"), recursive = FALSE), folders)) {
    caution("%s is left from an earlier fit, and no longer follows the runs", folder)
  }
  max(statuses)
}

# A setting that cannot be fitted does not keep the others from their platforms.
fit_pool <- function(folder, options, is_alone) {
  pool <- read_pool(folder)
  damaged <- pool$runs[pool$runs$use == "unreadable", ]
  for (i in seq_len(nrow(damaged))) caution("left out %s: %s", damaged$run[i], damaged$note[i])
  writeLines(c(if (is_verbose(options)) format_pool(pool) else pool_sentences(pool), ""))
  if (is_alone) {
    return(run_fit(folder, options))
  }
  on.exit(writeLines(""))
  tryCatch(run_fit(folder, options), smpizoo_error = function(condition) {
    if (inherits(condition, "smpizoo_usage_error")) stop(condition)
    caution("%s has no new platform: %s", folder, conditionMessage(condition))
    1L
  })
}
