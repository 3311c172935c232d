# Runs the benchmark inside SimGrid, so that the same code times the real and the simulated network.

REPLAY_TIMEOUT_S <- 600
REPLAY_BUDGET_S <- 1e7

simulated_bench <- function() {
  bench <- find_program("smpi-zoo-bench-smpi")
  if (!nzchar(Sys.which("smpirun")) || is.null(bench)) {
    refuse(paste(
      "replaying needs SimGrid's smpirun, and smpi-zoo-bench-smpi beside the smpi-zoo command:",
      "install SimGrid (Debian: libsimgrid-dev) and run make again"
    ))
  }
  bench
}

# SimGrid's own reason, from a log that is mostly notices and a backtrace.
simgrid_complaint <- function(log) {
  lines <- suppressWarnings(readLines(log))
  signs <- "CRITICAL|ERROR|[Ee]rror|Deadlock|smpi-zoo-bench:"
  telling <- grep(signs, lines, value = TRUE, useBytes = TRUE)
  paste(substr(utils::head(c(telling, rev(lines)), 1), 1, 400), collapse = "")
}

# `platform` is an XML document, `hosts` has a name for each rank, and `plan` is a data frame of
# operation and size_bytes, or NULL. Returns the simulated campaign.
simulate_campaign <- function(platform, hosts, plan, only) {
  work <- tempfile("replay")
  create_folder(work)
  on.exit(unlink(work, recursive = TRUE))
  file.symlink(simulated_bench(), file.path(work, "bench"))
  rows <- sprintf("%s,%s", plan$operation, format_whole(plan$size_bytes))
  write_text(c("operation,size_bytes", rows), file.path(work, "plan.csv"))
  command <- c(
    "./bench -o simulated --plan plan.csv --seed 1", "--only", only, "--budget", REPLAY_BUDGET_S
  )
  status <- run_smpirun(work, platform, hosts, command, REPLAY_TIMEOUT_S)
  # A deadlock ends with status 0, so the metadata must say that the run finished.
  metadata <- file.path(work, "simulated", paste0(only, ".meta"))
  if (status != 0 || !file.exists(metadata) || !is_finished(read_metadata(metadata))) {
    refuse("SimGrid did not finish the replay: %s", simgrid_complaint(file.path(work, "log")))
  }
  read_campaign(file.path(work, "simulated"))
}

# The simulated time of each row of `plan`, one way for the ping-pong.
replay_zoo <- function(platform, hosts, plan) {
  simulated <- simulate_campaign(platform, hosts[1:2], plan, "zoo")
  if (nrow(simulated$zoo) != nrow(plan)) refuse("the platform is too slow to finish the replay")
  pmax(sample_times(simulated, seq_len(nrow(plan))), SHORTEST_TIME_S)
}

# The same hosts and links, as SMPI treats them out of the box.
without_configuration <- function(platform) {
  bare <- xml2::read_xml(as.character(platform))
  xml2::xml_remove(xml2::xml_find_all(bare, "/platform/config"))
  bare
}
