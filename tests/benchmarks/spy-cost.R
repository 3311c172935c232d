# What the spy adds to a call.

ROUNDS <- 7

call_times_ns <- function(result) {
  times <- read.csv(text = succeed(result)$stdout, header = FALSE)
  stats::setNames(times[[2]], times[[1]])
}

# The three take turns, since the machine's speed moves.
for (mpi in MPI_LIBRARIES) {
  program <- spied_program("spy_cost.c", mpi)
  env <- c(OMPI_ALLOW_RUN_AS_ROOT = 1, OMPI_ALLOW_RUN_AS_ROOT_CONFIRM = 1)
  added_ns <- replicate(ROUNDS, simplify = "array", {
    counted <- spy(program, env = env)
    alone_ns <- call_times_ns(run_program(program, env))
    traced <- spy(program, "--trace", env = env)
    unlink(traced$log, recursive = TRUE)
    cbind(counters = call_times_ns(counted), trace = call_times_ns(traced)) - alone_ns
  })
  added_ns <- apply(added_ns, 1:2, median)
  for (mode in colnames(added_ns)) {
    for (calls in rownames(added_ns)) {
      name <- sprintf("%s, %s: added to a call of %s", mpi, mode, calls)
      figure(name, added_ns[calls, mode], "ns", at_most = if (mode == "trace") 250 else 100)
    }
  }
}
