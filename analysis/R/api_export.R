#' Export a model as a SimGrid platform
#'
#' Writes `model.json`, `platform.xml`, `platform-s4u.xml`, `hostfile` and `cfg-flags.txt`. Nothing
#' is written unless the platform passes its checks.
#'
#' @param model A model from [fit_model()] or [read_model()].
#' @param path The folder to write to. Files of these names are replaced, but one that was edited is
#'   kept under another name. An earlier report is removed, and so is the validation of
#'   another model.
#' @param nodes,ranks_per_node The size of the platform and of its hostfile; by default those of
#'   the measurement. A warning names each thing that a larger size extrapolates.
#' @param noisy Whether to add the library `platform-noisy.so`, which draws the measured noise and
#'   has all the mechanisms of `simulate`, with its `.xml` and `.txt`. It needs SimGrid.
#' @return The `smpirun` command line that uses the platform, invisibly.
#' @examples
#' folder <- tempfile()
#' print(export_platform(fit_model(example_campaign()), folder))
#' list.files(folder)
#' @export
export_platform <- function(model, path, nodes = NULL, ranks_per_node = NULL, noisy = FALSE) {
  require_count(nodes, "nodes", MOST_NODES)
  require_count(ranks_per_node, "ranks_per_node", MOST_RANKS_PER_NODE)
  topology <- model_topology(model, nodes, ranks_per_node)
  ranks <- write_export(model, topology, path, nodes, ranks_per_node, noisy)
  invisible(smpirun_line(path, ranks))
}

EXPORTED_PLATFORMS <- c("platform.xml", "platform-s4u.xml")

as_exported <- function(platform, model, claims, is_s4u) {
  platform$config <- c(platform$config, tracing_config(platform$topology))
  replace(platform, "remarks", list(file_remarks(model, platform$topology, claims, is_s4u)))
}

# Writes these `platforms` into the `draft` with the verdict in their comment, and the validation.
write_judged <- function(validation, draft, platforms, folder = draft) {
  for (path in platforms) {
    lines <- readLines(path)
    verdict <- paste0("  ", xml_comments(say_file_verdict(validation$verdict)))
    lines[startsWith(lines, "  <!-- Verdict: ")] <- verdict
    write_text(lines, file.path(draft, basename(path)))
  }
  write_validation(validation, draft, folder)
}

# Stores the validation of a folder's own platform. A file that its owner has edited stays as it is.
keep_validation <- function(validation, folder) {
  write_folder(folder, function(draft) {
    now <- checksums_of(folder, EXPORTED_PLATFORMS)
    unedited <- names(now)[(now == read_checksums(folder)[names(now)]) %in% TRUE]
    write_judged(validation, draft, file.path(folder, unedited), folder)
  })
}

# `write_more(draft)` adds files that belong with the export. `source` is the campaign whose samples
# the model rests on. Gives the usual number of ranks.
write_export <- function(model, topology, path, nodes, ranks_per_node, noisy,
                         write_more = identity, source = path) {
  platform <- model_platform(model, topology, time_simulator(model$node))
  require_exportable(platform$config, model)
  placement <- exported_placement(model, platform$topology, nodes, ranks_per_node)
  ranks <- usual_rank_count(model, placement)
  claims <- say_findings(extrapolations(model, placement[seq_len(ranks)]))
  for (claim in claims) caution("extrapolated: %s", claim)
  flags <- config_flags(platform$config)
  smpi <- as_exported(platform, model, claims, is_s4u = FALSE)
  platform$remarks <- list(file = say_file_origin(model, claims))
  s4u <- as_exported(s4u_platform(model, nodes, ranks_per_node), model, claims, is_s4u = TRUE)
  # These speak of the platform that an export replaces.
  judgements <- c(VALIDATION_FILES, "report.html")
  earlier <- intersect(judgements, list.files(path))
  written <- write_folder(path, function(draft) {
    export_noisy(model, platform, draft, noisy, path)
    write_model(model, file.path(draft, "model.json"))
    write_simgrid(smpi, draft, placement)
    write_simgrid(s4u, draft, stem = "platform-s4u")
    write_text(flags, file.path(draft, "cfg-flags.txt"))
    carried <- if (is_campaign(source)) carry_validation(source, draft)
    if (!is.null(carried)) write_judged(carried, draft, file.path(draft, EXPORTED_PLATFORMS))
    mark_outdated(draft, c(judgements, EARLIER_VALIDATION))
    write_more(draft)
  })
  for (kept in written$findings) caution("%s", say_kept_edit(kept))
  outdated <- setdiff(earlier, list.files(path))
  if (length(outdated)) message(say_outdated(outdated))
  ranks
}
