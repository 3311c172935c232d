# --computing-from: a small real run gives the ratio of real to simulated computing.

SHORTEST_ANCHOR_S <- 0.01

# The real run's own arguments, since a smaller layout mostly runs a smaller problem.
anchor_command <- function(log, command, steps = NULL) {
  words <- spied_command(log)
  if (length(words)) {
    c(command[1], words[-1])
  } else {
    filled_command(command, traced_nodes(log$resources$host), steps)
  }
}

require_same_work <- function(log, simulated, command) {
  counts <- differing_counts(log, simulated)
  if (length(counts)) {
    refuse(paste(
      "%s is not a run of `%s`: it has %.0f sends, receives and collectives, and its simulation",
      "%.0f. Log the same program on the same input"
    ), log$path, excerpt(paste(c(basename(command[1]), command[-1]), collapse = " ")),
    counts[1], counts[2])
  }
}

# Simulates the layout of the real run in `job$anchor_log`. The job's computing gains its `anchor`:
# a mean rank's `real_s` of computing, and the `ratio` of that to the simulated one.
with_anchor <- function(job) {
  log <- job$anchor_log %||% return(job)
  subject <- c(
    list(command = anchor_command(log, job$subject$command, job$steps), is_quiet = TRUE),
    job$subject[intersect("spool", names(job$subject))]
  )
  request <- job$requests[[1]]
  request[c("nodes", "ranks_per_node", "hostfile", "file", "changes", "seed")] <- NULL
  request$traced <- as.character(log$resources$host)
  message("Simulating the run of ", log$path, ", to anchor the computing")
  planned <- scenario(job$model, request)
  prediction <- predict_run(subject, job$model, planned, job$given_flags)
  if (!is.null(prediction$failure)) {
    return(replace(job, "anchor_failure", list(prediction$failure)))
  }
  require_same_work(log, prediction$counts, subject$command)
  real_s <- mean(log$ranks$span_s - log$ranks$mpi_s)
  ratio <- real_s / max(prediction$parts$time_s[1], SHORTEST_TIME_S)
  job$computing$anchor <- list(
    path = log$path, real_s = real_s, ratio = ratio, is_simulated = is_simulated_log(log)
  )
  threads <- planned$platform$mechanisms$threads$threads.per_rank %||% 1
  job$computing$per_node <- ranks_at_once(log) * threads
  job$computing$processor <- log$metadata[["Processor"]]
  job$requests <- lapply(job$requests, c, computing_scale = ratio)
  job
}

load_anchor_log <- function(path) {
  log <- load_spy_log(path %||% return(NULL))
  require_comparable(log)
  if ("shared-cores" %in% spy_codes(log)) {
    refuse("ranks shared cores in %s, so their computing is no measure: give each its own", path)
  }
  if (mean(log$ranks$span_s - log$ranks$mpi_s) < SHORTEST_ANCHOR_S) {
    shortest <- format_seconds(SHORTEST_ANCHOR_S)
    refuse("the ranks of %s computed for under %s: log a longer run", path, shortest)
  }
  log
}
