#' Export a model as a SimGrid platform
#'
#' Writes `model.json`, `platform.xml`, `hostfile` and `cfg-flags.txt`. Nothing is written unless
#' the platform passes its checks.
#'
#' @param model A model from [fit_model()] or [read_model()].
#' @param path The folder to write to. Files of these names are replaced, but one that was edited is
#'   kept under another name. An earlier validation and report are removed.
#' @param nodes,ranks_per_node The size of the platform and of its hostfile; by default those of
#'   the measurement. A warning names each thing that a larger size extrapolates.
#' @param noisy Whether to add the library `platform-noisy.so`, which draws the measured noise and
#'   keeps the curve inside a node apart, with its `.cpp`, `.xml` and `.txt`. It needs g++.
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

# These speak of the platform that an export replaces.
JUDGEMENT_FILES <- c(
  "validation.csv", "validation-patterns.csv", "validation.json", "validation.png", "report.html"
)

# `write_more(draft)` adds files that belong with the export. Gives the usual number of ranks.
write_export <- function(model, topology, path, nodes, ranks_per_node, noisy,
                         write_more = identity) {
  platform <- model_platform(model, topology, time_simulator(model$node))
  placement <- exported_placement(model, platform$topology, nodes, ranks_per_node)
  ranks <- usual_rank_count(model, placement)
  claims <- extrapolations(model, placement[seq_len(ranks)])
  for (claim in say_extrapolations(claims)) caution("extrapolated: %s", claim)
  outdated <- intersect(JUDGEMENT_FILES, list.files(path))
  written <- write_folder(path, function(draft) {
    # A library that cannot be built leaves its source, and no half of a campaign.
    unbuilt <- tryCatch(export_noisy(model, platform, draft, noisy, path), smpizoo_error = identity)
    if (inherits(unbuilt, "error")) {
      if (!file.exists(noisy_file(draft, "cpp"))) stop(unbuilt)
      return(about_folder(unbuilt, draft, path))
    }
    write_model(model, file.path(draft, "model.json"))
    write_simgrid(platform, draft, placement)
    write_text(config_flags(platform$config), file.path(draft, "cfg-flags.txt"))
    mark_outdated(draft, JUDGEMENT_FILES)
    write_more(draft)
  })
  for (kept in written$findings) caution("%s", say_kept_edit(kept))
  if (inherits(written$value, "error")) stop(written$value)
  if (length(outdated)) message(say_outdated(outdated))
  ranks
}
