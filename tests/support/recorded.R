# Simulated runs that are recorded, and their replays.

delayedAssign("RECORDED_CAMPAIGN", copy_of(file.path(ROOT, "results", "example")))

# Without timed computing, so that nothing depends on this machine.
recorded_run <- function(words, nodes = 2, ranks_per_node = 2) {
  job <- smpizoo:::open_job(RECORDED_CAMPAIGN, list(
    command = as.character(words), nodes = as.character(nodes), record = scratch("log"),
    "ranks-per-node" = as.character(ranks_per_node), cfg = "smpi/simulate-computation:no"
  ))
  job$subject$is_quiet <- TRUE
  smpizoo:::predict_request(job, job$requests[[1]])
}

replay_of <- function(trace, ...) {
  job <- smpizoo:::open_job(RECORDED_CAMPAIGN, list(trace = trace, ...))
  smpizoo:::predict_request(job, job$requests[[1]])
}

# Returns the archive's anchor.
written_as_otf2 <- function(log) {
  smpizoo:::write_spy_otf2(log)
  anchor <- file.path(log$path, "trace.otf2")
  succeed(run_program(c("otf2-print", "-Werror", "--silent", anchor)))
  anchor
}

# Leaves only what Score-P would have written, by hiding the name of our own parameter.
as_foreign <- function(anchor) {
  definitions <- sub("otf2$", "def", anchor)
  succeed(run_program(c("sed", "-i", "s/smpi-zoo event/somebody other/", definitions)))
  anchor
}
