# smpirun splits its arguments at spaces, whatever the quoting, so an odd folder must be entered.
smpirun_line <- function(path, ranks) {
  line <- "smpirun -np %d -platform %splatform.xml -hostfile %shostfile %s"
  if (shell_word(path) == path) {
    folder <- sub("/*$", "/", path)
    return(sprintf(line, ranks, folder, folder, "./your-program"))
  }
  inside <- sprintf(line, ranks, "", "", "/path/to/your-program")
  paste("cd", shQuote(normalizePath(path)), "&&", inside)
}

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
  layout <- platform_layout(model, nodes, ranks_per_node)
  link <- nominal_link(model)
  speeds <- platform_speeds(model$node)
  config <- c(smpi_config(model, link), "smpi/host-speed" = paste0(format_number(speeds[2]), "f"))
  faults <- export_faults(config, link, model)
  if (length(faults)) {
    faults <- paste(faults, collapse = "; ")
    refuse("the platform fails its checks, so nothing was written: %s", faults)
  }
  links <- platform_links(model, layout$hosts, config, link)
  document <- platform_document(config, layout, links, speeds[["host"]])
  for (claim in extrapolations(model, layout)) caution("extrapolated: %s", claim)
  create_folder(path)
  export_noisy(model, document, path, noisy) # first: a failed build leaves no half of a campaign
  write_model(model, file.path(path, "model.json"))
  write_text(platform_lines(document), file.path(path, "platform.xml"))
  write_text(layout$ranks, file.path(path, "hostfile"))
  write_text(sprintf("--cfg=%s:%s", names(config), config), file.path(path, "cfg-flags.txt"))
  invisible(smpirun_line(path, layout$np))
}
