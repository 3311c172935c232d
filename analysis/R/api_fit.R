#' Fit a campaign, and export its platform
#'
#' Does all that `smpi-zoo fit` does: it pools runs, fits the model, places it in a machine, and
#' writes the campaign's folder. [fit_model()] only fits, and writes nothing.
#'
#' @param inputs A campaign, a folder of runs, or another tool's file; several are pooled.
#' @param output The campaign to write. By default the input itself, or `results/NAME` for a file.
#' @inheritParams fit_model
#' @inheritParams export_platform
#' @inheritParams read_campaign
#' @param topology The path of Slurm's topology or of a SimGrid platform, or `"none"`.
#' @param fat_tree,dragonfly,torus The dimensions of such a machine, as in `c(8, 16)`.
#' @param oversubscription A leaf's uplinks carry its nodes' rate divided by this.
#' @param kinds The campaigns of other node types, named by their hosts: `c("gpu[1-8]" = "gpu")`.
#' @param pcap A capture that someone took while ping ran.
#' @param memory The path of HPCC's or STREAM's output, or of a table of cores and the triad's total
#'   rate; or `"none"`.
#' @param cores_per_domain,cache_bytes The cores of one memory domain, and all their caches.
#' @return The model, invisibly; `NULL` without a zoo. Runs of several settings give a list of
#'   models, named by their folders. What the user must know of a fit comes as a warning.
#' @examples
#' table <- tempfile(fileext = ".csv")
#' sizes <- 2^(0:20)
#' writeLines(c("size (B),time (us)", sprintf("%.0f,%.3f", sizes, 2 + sizes / 5000)), table)
#' model <- fit_platform(table, tempfile(), fat_tree = c(4, 8))
#' @export
fit_platform <- function(inputs, output = NULL, pin = NULL, forbid = NULL, precision = NULL,
                         nodes = NULL, ranks_per_node = NULL, noisy = FALSE, topology = NULL,
                         fat_tree = NULL, dragonfly = NULL, torus = NULL, oversubscription = NULL,
                         kinds = NULL, pcap = NULL, options = import_options(), memory = NULL,
                         cores_per_domain = NULL, cache_bytes = NULL) {
  require_count(nodes, "nodes", MOST_NODES)
  require_count(ranks_per_node, "ranks_per_node", MOST_RANKS_PER_NODE)
  shapes <- Filter(length, list("fat-tree" = fat_tree, dragonfly = dragonfly, torus = torus))
  machine <- c(lapply(shapes, paste, collapse = "x"), Filter(length, list(
    topology = topology, oversubscription = as.character(oversubscription),
    kinds = if (length(kinds)) sub("^=", "", paste0(names(kinds), "=", kinds))
  )))
  fits <- write_fits(inputs, output, list(
    pin = pin, forbid = forbid, precision = precision, nodes = nodes,
    ranks_per_node = ranks_per_node, noisy = noisy, machine = machine, pcap = pcap,
    reading = options,
    memory = list(file = memory, cores_per_domain = cores_per_domain, cache_bytes = cache_bytes)
  ))
  models <- lapply(fits, `[[`, "model")
  invisible(if (length(models) == 1) models[[1]] else models)
}

is_one_campaign <- function(inputs) length(inputs) == 1 && !is_pool(inputs)

# What write_fit() gives for each campaign that is written, named by its folder.
write_fits <- function(inputs, output, request) {
  for (folder in c(inputs, output)) finish_writing(folder)
  if (is_one_campaign(inputs)) {
    output <- output %||% default_output(inputs)
    return(stats::setNames(list(write_fit(inputs, output, request)), output))
  }
  output <- output %||% if (length(inputs) == 1) inputs
  if (is.null(output)) refuse_usage("several inputs need -o DIR, the campaign that pools them")
  write <- function(folder) write_pools(inputs, folder, request)
  # A pool that has runs already grows run by run, and is whole after each.
  fits <- if (dir.exists(file.path(output, "runs"))) {
    with_folder_lock(output, write(output))
  } else {
    require_no_campaign(output)
    write_folder(output, write)$value
  }
  folders <- paste0(output, names(fits))
  for (folder in setdiff(list.dirs(file.path(output, "settings"), recursive = FALSE), folders)) {
    caution("%s is left from an earlier fit, and no longer follows the runs", folder)
  }
  stats::setNames(fits, folders)
}

# The fit of each setting, named by its path below `output`. A setting that cannot be fitted has
# NULL, and does not keep the others from their platforms.
write_pools <- function(inputs, output, request) {
  reading <- request$reading
  if (length(inputs) > 1 || !same_folder(inputs, output)) {
    gather_runs(inputs, output, function(input) load_campaign(input, reading))
  } else {
    refuse_options(reading, inputs, "is a campaign")
  }
  folders <- build_pools(output)
  request$reading <- list()
  fits <- lapply(folders, function(folder) {
    runs <- read_pool(folder)$runs
    damaged <- runs[runs$use == "unreadable", ]
    for (i in seq_len(nrow(damaged))) caution("left out %s: %s", damaged$run[i], damaged$note[i])
    tryCatch(write_fit(folder, folder, request), smpizoo_error = function(condition) {
      is_fatal <- inherits(condition, c("smpizoo_usage_error", "smpizoo_write_error"))
      if (is_fatal || length(folders) == 1) stop(condition)
      caution("%s has no new platform: %s", folder, conditionMessage(condition))
      NULL
    })
  })
  stats::setNames(fits, substring(folders, nchar(output) + 1))
}

default_output <- function(input) {
  if (is_campaign(input)) {
    return(input)
  }
  name <- basename(normalizePath(input, mustWork = FALSE))
  file.path("results", tools::file_path_sans_ext(name))
}

# A model that cannot be read is what a new fit mends.
last_model <- function(input) {
  if (is_campaign(input)) tryCatch(load_model(input), smpizoo_error = function(condition) NULL)
}

# Another tool's samples cannot be followed up: it times other things.
can_follow_up <- function(campaign, model) {
  !is.null(campaign$metadata$zoo[["Seed"]]) && !is.null(model$uncertainty)
}

# Gives the `campaign` and its `summaries`; with a zoo, also the `model`, its `topology`, and the
# usual number of `ranks`.
write_fit <- function(input, output, request) {
  in_place <- is_campaign(input) && same_folder(input, output)
  if (!in_place) require_no_campaign(output)
  machine <- parse_machine_flags(request$machine)
  memory <- read_memory_request(request$memory)
  campaign <- with_given_capture(load_campaign(input, request$reading), request$pcap)
  summaries <- experiment_summaries(campaign)
  write_campaign <- function(draft, model = NULL) {
    if (!in_place) {
      require_no_campaign(output) # a run may have come and gone during the fit
      save_campaign(campaign, draft)
    }
    if (can_follow_up(campaign, model)) {
      write_plan(plan_follow_ups(model), file.path(draft, "plan.csv"))
    }
    write_summaries(summaries, campaign, draft)
    write_folder_guide(draft, coming_files(draft, output))
  }
  if (is.null(campaign$zoo)) {
    if (length(memory)) refuse_usage("%s has no zoo, and so no platform to give a memory", input)
    write_folder(output, write_campaign)
    return(list(campaign = campaign, summaries = summaries))
  }
  model <- fit_campaign(campaign, request$pin, request$forbid, request$precision, summaries)
  last <- last_model(input)
  model <- with_machine_flags(model, machine, campaign, request$machine, last)
  model <- with_memory_request(model, memory, last)
  if (length(unlist(last$constraints)) && !length(c(request$pin, request$forbid))) {
    caution("the last fit's --pin and --forbid no longer hold: give them again to keep them")
  }
  model <- tune_collectives(model, summaries$fullnode)
  nodes <- request$nodes
  per_node <- request$ranks_per_node
  topology <- model_topology(model, nodes, per_node)
  model$findings <- c(model$findings, topology$findings)
  for (caveat in caveats(model)) caution("%s", caveat)
  noisy <- isTRUE(request$noisy)
  ranks <- write_export(model, topology, output, nodes, per_node, noisy, function(draft) {
    write_campaign(draft, model)
  }, source = input)
  list(
    campaign = campaign, summaries = summaries, model = model, topology = topology, ranks = ranks
  )
}
