# `fit` with several inputs, or with a folder of runs.

fit_inputs <- function(inputs, options) {
  for (folder in c(inputs, options[["output"]])) finish_writing(folder)
  if (length(inputs) == 1 && !is_pool(inputs)) {
    say_next_steps(fit_folder(inputs, options))
    return(0L)
  }
  output <- options[["output"]] %||% if (length(inputs) == 1) inputs
  if (is.null(output)) refuse_usage("several inputs need -o DIR, the campaign that pools them")
  write <- function(folder) write_pools(inputs, folder, options)
  # A pool that has runs already grows run by run, and is whole after each.
  fits <- if (dir.exists(file.path(output, "runs"))) {
    with_folder_lock(output, write(output))
  } else {
    require_no_campaign(output)
    write_folder(output, write)$value
  }
  folders <- paste0(output, names(fits))
  Map(say_pool, fits, folders, MoreArgs = list(options, is_alone = length(fits) == 1))
  if (length(folders) > 1) {
    writeLines(c(
      "Runs with other settings are never averaged. Each setting has its campaign and platform:",
      paste0("  ", folders), "`smpi-zoo compare` says where two of them differ."
    ))
  }
  for (folder in setdiff(list.dirs(file.path(output, "settings"), recursive = FALSE), folders)) {
    caution("%s is left from an earlier fit, and no longer follows the runs", folder)
  }
  as.integer(any(vapply(fits, is.null, TRUE)))
}

# The fit of each setting, named by its path below `output`. A setting that cannot be fitted has
# NULL, and does not keep the others from their platforms.
write_pools <- function(inputs, output, options) {
  reading <- parse_import_flags(options)
  if (length(inputs) > 1 || !same_folder(inputs, output)) {
    gather_runs(inputs, output, function(input) read_campaign(input, reading))
  } else {
    refuse_options(reading, inputs, "is a campaign")
  }
  folders <- build_pools(output)
  options[chartr("_", "-", names(formals(import_options)))] <- NULL
  fits <- lapply(folders, function(folder) {
    runs <- read_pool(folder)$runs
    damaged <- runs[runs$use == "unreadable", ]
    for (i in seq_len(nrow(damaged))) caution("left out %s: %s", damaged$run[i], damaged$note[i])
    tryCatch(write_fit(folder, folder, options), smpizoo_error = function(condition) {
      is_fatal <- inherits(condition, c("smpizoo_usage_error", "smpizoo_write_error"))
      if (is_fatal || length(folders) == 1) stop(condition)
      caution("%s has no new platform: %s", folder, conditionMessage(condition))
      NULL
    })
  })
  stats::setNames(fits, substring(folders, nchar(output) + 1))
}

say_pool <- function(fit, folder, options, is_alone) {
  pool <- read_pool(folder)
  writeLines(c(if (is_verbose(options)) format_pool(pool) else pool_sentences(pool), ""))
  if (!is.null(fit)) {
    fit$campaign$path <- folder # it was fitted in a draft
    say_next_steps(say_fit(fit, folder, options))
  }
  if (!is_alone) writeLines("")
}
