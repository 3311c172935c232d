threads_wordings <- function() {
  list(
    few_cores = \(found) {
      sprintf(
        "%.0f threads share %s: a node has no more for each of its %.0f ranks",
        found$threads, if (found$cores == 1) "1 core" else paste(found$cores, "cores"), found$ranks
      )
    },
    waited_here = \(found) {
      sprintf(paste(
        "the ranks waited %s in all for child processes, input, output or sleeping threads.",
        "That counts as computing, and takes as long as it did on this machine"
      ), format_seconds(found$time_s))
    },
    unseen_threads = paste(
      "threads that were never joined worked while their ranks were inside MPI. That work takes",
      "no simulated time, so a rank that waits for its results is predicted too fast"
    )
  )
}
