# Logs of runs that the spy did not watch: simulated ones, and those of other tools' traces.

require_log_folder <- function(path) {
  if (!nzchar(path)) refuse_usage("a log needs a folder's name")
  if (length(setdiff(list.files(path, "[.]meta$"), "spy.meta"))) {
    refuse_usage("%s holds a campaign: choose another folder for the log", path)
  }
  if (is_spy_log(path) && !"simulation" %in% read_metadata(file.path(path, "spy.meta"))$Origin) {
    refuse_usage("%s holds the log of a real run: choose another folder", path)
  }
  create_folder(path)
  require_writable(file.path(path, "spy.meta"))
}

# `write(records)` fills that folder, and returns whether the records are whole. If so, they become
# the last launch of the log at `path`, which is returned. If not, that log stays as it was.
transcribe <- function(path, origin, command, write) {
  launch <- basename(tempfile(format(Sys.time(), "%Y%m%d-%H%M%S-")))
  records <- file.path(path, "records", launch)
  create_folder(records)
  is_whole <- FALSE
  on.exit(if (!is_whole) unlink(records, recursive = TRUE, expand = FALSE))
  is_whole <- write(normalizePath(records))
  if (is_whole) {
    cat(origin, file = file.path(records, "origin.remark"))
    run_watcher(c("-o", path, paste0("--transcript=", launch), command))
    load_spy_log(path)
  }
}
