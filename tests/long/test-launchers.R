# Every way of launching, from an installation whose path has a space.

test_alone("in an allocation, srun and each MPI's mpiexec keep the order of the hosts", {
  folder <- scratch("session")
  with_command <- function(command) {
    paste(sub("smpi-zoo", shQuote(command), BRIEF_RUN), "--hosts node3,node1,node4,node2")
  }
  mpich <- with_command(copy_build(scratch("my tools")))
  open_mpi <- with_command(open_mpi_command())
  runs <- c(
    paste(mpich, "-o pmi2"), paste(mpich, "--launcher mpiexec -o hydra"),
    paste(open_mpi, "-o pmix"), paste(open_mpi, "--launcher mpiexec -o orte")
  )
  result <- succeed(testbed_script(c("--nodes", 4, "--slurm"), c(
    paste("salloc -N 4 -n 4 --exclusive sh -ec", shQuote(paste(runs, collapse = "\n"))),
    paste("salloc -N 4 --exclusive srun -N 1 -n 1", mpich, "-o step"), paste(mpich, "-o outside")
  ), folder))
  expect_match(result$stderr, "with srun --mpi=pmi2, into pmi2")
  expect_match(result$stderr, "with srun --mpi=pmix, into pmix")
  for (campaign in file.path(folder, c("pmi2", "hydra", "pmix", "orte", "step", "outside"))) {
    expect_identical(recorded_hosts(campaign), paste0("node", c(3, 1, 4, 2)))
  }
})

test_that("a launcher that is deaf to SIGTERM is killed", {
  launcher <- "sh -c 'trap \"\" TERM; exec sleep 600'"
  result <- smpi_zoo("measure", "--launcher", launcher, "--patience", 1, "-o", scratch())
  expect_refusal(result, "the launch hung")
})

test_alone("a launcher that hangs after the measuring does not spoil the run", {
  campaign <- scratch()
  launcher <- "sh -c 'mpiexec.mpich -n 2 \"$@\"; exec sleep 600' sh"
  succeed(smpi_zoo(
    "measure", "--launcher", launcher, "--only", "zoo", "--budget", 0.2, "-o", campaign,
    timeout_s = 40
  ))
  expect_identical(recorded(campaign, "Finished"), "yes")
})
