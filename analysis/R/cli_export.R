#' Export a model as a SimGrid platform
#'
#' Writes `model.json`, `platform.xml`, `hostfile` and `cfg-flags.txt`. Nothing is written unless
#' the platform passes its checks.
#'
#' @param model A model from [fit_model()] or [read_model()].
#' @param path The folder to write to. Files of these four names are replaced.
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
  write_export(model, topology, path, nodes, ranks_per_node, noisy)
}

write_export <- function(model, topology, path, nodes, ranks_per_node, noisy) {
  platform <- model_platform(model, topology, time_simulator(model$node))
  placement <- exported_placement(model, platform$topology, nodes, ranks_per_node)
  ranks <- usual_rank_count(model, placement)
  claims <- extrapolations(model, placement[seq_len(ranks)])
  for (claim in say_extrapolations(claims)) caution("extrapolated: %s", claim)
  create_folder(path)
  export_noisy(model, platform, path, noisy) # first: a failed build leaves no half of a campaign
  write_model(model, file.path(path, "model.json"))
  write_simgrid(platform, path, placement)
  write_text(config_flags(platform$config), file.path(path, "cfg-flags.txt"))
  invisible(smpirun_line(path, ranks))
}
