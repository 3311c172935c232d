# A hostfile gives colons and spaces a meaning, and smpirun passes the names through a shell.
simgrid_host_names <- function(hosts) {
  distinct <- unique(hosts)
  make.unique(gsub("[^A-Za-z0-9._-]", "_", distinct, useBytes = TRUE), "_")[match(hosts, distinct)]
}

# smpirun splits its arguments at spaces, whatever the quoting, so an odd folder must be entered.
smpirun_line <- function(path, ranks) {
  line <- "smpirun -np %d -platform %splatform.xml -hostfile %shostfile %s"
  if (grepl("^[A-Za-z0-9_./][A-Za-z0-9_./+-]*$", path)) {
    folder <- sub("/*$", "/", path)
    return(sprintf(line, ranks, folder, folder, "./your-program"))
  }
  paste("cd", shQuote(normalizePath(path)), "&&", sprintf(line, ranks, "", "", "/path/to/your-program"))
}

#' Export a model as a SimGrid platform
#'
#' Writes `model.json`, `platform.xml`, `hostfile` and `cfg-flags.txt`. Nothing is written unless
#' the platform passes its checks.
#'
#' @param model A model from [fit_model()] or [read_model()].
#' @param path The folder to write to. Files of these four names are replaced.
#' @return The `smpirun` command line that uses the platform, invisibly.
#' @export
export_platform <- function(model, path) {
  link <- nominal_link(model)
  config <- smpi_config(model, link)
  faults <- export_faults(config, link, model)
  if (length(faults)) {
    refuse("the platform fails its checks, so nothing was written: %s", paste(faults, collapse = "; "))
  }
  hosts <- simgrid_host_names(model$hosts)
  create_folder(path)
  write_model(model, file.path(path, "model.json"))
  write_text(platform_lines(platform_document(config, link, hosts)), file.path(path, "platform.xml"))
  write_text(hosts, file.path(path, "hostfile"))
  write_text(sprintf("--cfg=%s:%s", names(config), config), file.path(path, "cfg-flags.txt"))
  invisible(smpirun_line(path, length(hosts)))
}
