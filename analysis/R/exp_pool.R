# A pool is a campaign whose samples are those of the campaigns in its folder runs/. Those are the
# raw data; the pool's own tables are derived, and every fit makes them anew.

MOST_POOLED_SAMPLES <- 4e6

stored_zoo_metadata <- function(path) {
  file <- file.path(path, "zoo.meta")
  if (isTRUE(file.exists(file))) read_metadata(file)
}

# Samples that were measured into the folder itself are never replaced.
is_pool <- function(path) {
  dir.exists(file.path(path, "runs")) &&
    (!holds_campaign(path) || !is.null(stored_zoo_metadata(path)[["Pooled-Runs"]]))
}

refuse_unpooled <- function(path) {
  if (is_pool(path) && !is_campaign(path)) refuse("%s is not pooled yet: run `smpi-zoo fit`", path)
}

# In the order of their names, with run-2 before run-10.
run_folders <- function(path) {
  names <- list.files(file.path(path, "runs"))
  names <- names[dir.exists(file.path(path, "runs", names))]
  shapes <- gsub("[0-9]+", "0", names, useBytes = TRUE)
  names <- names[order(shapes, nchar(names, "bytes"), names, method = "radix")]
  stats::setNames(file.path(path, "runs", names), names)
}

fingerprint <- function(campaign) {
  zoo <- campaign$zoo
  sprintf("%d %.0f %.9g", nrow(zoo), sum(zoo$size_bytes), sum(zoo$duration_s))
}

# The `campaign` with at most `most` samples; or the `use` and `note` that say why there is none.
read_run <- function(path, most = Inf) {
  if (!file.exists(file.path(path, "zoo.meta"))) {
    return(list(use = "missing", note = "no zoo was measured"))
  }
  tryCatch(
    {
      campaign <- load_campaign(path)
      if (!any(campaign$zoo$operation == "pingpong")) refuse("it ended before its first samples")
      if (anyNA(measured_pair(campaign))) refuse("its Hosts line must name two hosts")
      kept <- campaign[intersect(POOLED_TABLES, names(campaign))]
      kept$zoo <- thin_rows(kept$zoo, most)
      list(campaign = new_campaign(path, campaign$metadata, kept), print = fingerprint(campaign))
    },
    smpizoo_error = function(condition) list(use = "unreadable", note = conditionMessage(condition))
  )
}

# The usable `launches` of a pool, by name, and a table of the `unusable` runs.
read_runs <- function(path) {
  folders <- run_folders(path)
  runs <- lapply(folders, read_run, MOST_POOLED_SAMPLES / length(folders))
  prints <- vapply(runs, function(run) run$print %||% NA_character_, "")
  for (i in which(duplicated(prints, incomparables = NA))) {
    original <- names(runs)[match(prints[i], prints)]
    runs[[i]] <- list(use = "duplicate", note = paste("a copy of", original))
  }
  is_usable <- vapply(runs, function(run) is.null(run$use), TRUE)
  list(
    launches = lapply(runs[is_usable], `[[`, "campaign"),
    unusable = data.table::rbindlist(runs[!is_usable], idcol = "run")
  )
}

# The last part of each path, or the last two where that is not enough.
run_names <- function(paths) {
  paths <- normalizePath(paths, mustWork = FALSE)
  names <- basename(paths)
  ifelse(names %in% names[duplicated(names)], paste0(basename(dirname(paths)), "-", names), names)
}

runs_of <- function(path) {
  runs <- lapply(run_folders(path), read_run)
  for (name in names(Filter(function(run) identical(run$use, "unreadable"), runs))) {
    caution("cannot use the run %s of %s: %s", name, path, runs[[name]]$note)
  }
  Filter(length, lapply(runs, `[[`, "campaign"))
}

# Copies campaigns, and the runs of other pools, into the pool `output`, unless it has them already.
gather_runs <- function(inputs, output, read) {
  if (!is_pool(output)) require_no_campaign(output)
  campaigns <- do.call(c, mapply(function(input, name) {
    if (is_pool(input)) {
      return(runs_of(input))
    }
    campaign <- read(input)
    if (!NROW(campaign$zoo)) refuse("%s holds no samples of the zoo, so it cannot be pooled", input)
    stats::setNames(list(campaign), name)
  }, inputs, run_names(inputs), SIMPLIFY = FALSE, USE.NAMES = FALSE))
  prints <- vapply(campaigns, fingerprint, "")
  present <- vapply(runs_of(output), fingerprint, "")
  if (!all(present %in% prints)) {
    refuse("%s already pools other runs: name it as an input to add to them, or change -o", output)
  }
  new <- campaigns[!prints %in% present & !duplicated(prints)]
  taken <- list.files(file.path(output, "runs"))
  names <- utils::tail(make.unique(c(taken, sub("^[.]+", "", names(new))), "-"), length(new))
  for (i in seq_along(new)) {
    write_folder(file.path(output, "runs", names[i]), \(draft) save_campaign(new[[i]], draft))
  }
  invisible(output)
}

# zoo.meta lists the files, so that the next fit can remove those that it does not make again.
draft_pool <- function(pool, draft, path) {
  save_campaign(pool$donor, draft)
  tables <- Filter(length, c(pool$tables, list(pool = pool$runs, spread = pool$spread)))
  Map(write_table, tables, file.path(draft, paste0(names(tables), ".csv")))
  for (name in intersect(c("followup", "transfers"), names(tables))) {
    write_metadata(file.path(draft, paste0(name, ".meta")), metadata = c(
      list("Format-Version" = CAMPAIGN_FORMAT, Samples = nrow(tables[[name]]), Finished = "yes"),
      pool$metadata[names(pool$metadata) == "Timer-Cost-Seconds"]
    ))
  }
  files <- union("zoo.meta", list.files(draft))
  pool$metadata[["Pooled-Files"]] <- paste(files, collapse = ", ")
  write_metadata(pool$metadata, file.path(draft, "zoo.meta"))
  earlier <- metadata_list(stored_zoo_metadata(path), "Pooled-Files")
  mark_outdated(draft, setdiff(earlier, c("runs", "settings")))
}

setting_folders <- function(path, settings) {
  slugs <- substr(gsub("[^A-Za-z0-9_]+", "-", settings[-1], useBytes = TRUE), 1, 60)
  c(path, file.path(path, "settings", make.unique(slugs, "-")))
}

# Pools each setting: the first run's into `path`, the others below it. Returns their folders.
build_pools <- function(path) {
  runs <- read_runs(path)
  if (!length(runs$launches)) {
    refuse(
      "%s holds no run to fit yet%s", path,
      paste0("", sprintf("\n  %s: %s", runs$unusable$run, runs$unusable$note), collapse = "")
    )
  }
  setting <- name_settings(runs$launches)
  settings <- unique(setting)
  folders <- setting_folders(path, settings)
  for (i in seq_along(settings)) {
    pool <- pool_launches(runs$launches[setting == settings[i]])
    if (i == 1) pool$runs <- data.table::rbindlist(list(pool$runs, runs$unusable), fill = TRUE)
    if (length(settings) > 1) pool$metadata[["Setting"]] <- settings[i]
    write_folder(folders[i], function(draft) draft_pool(pool, draft, folders[i]))
  }
  folders
}
