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

test_that("Hydra starts its ranks with the variables that Slurm 23.11 gives a job", {
  folder <- scratch("session")
  intel <- intel_mpi()
  job <- paste(
    "salloc -N 2 --exclusive env HYDRA_BOOTSTRAP=slurm",
    "HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher",
    "I_MPI_HYDRA_BOOTSTRAP=slurm I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS=--external-launcher",
    "SLURM_GPUS_PER_TASK=1"
  )
  run <- paste(BRIEF_RUN, "--hosts node2,node1 --launcher")
  with_intel <- paste0(names(intel$env), "=", intel$env, collapse = " ")
  succeed(testbed_script("--slurm", c(
    paste(job, run, "mpiexec -o mpich"), paste(job, run, "srun -o srun"),
    paste(job, with_intel, run, intel$mpiexec, "-o intel")
  ), folder))
  for (campaign in file.path(folder, c("mpich", "srun", "intel"))) {
    expect_identical(recorded_hosts(campaign), c("node2", "node1"))
    expect_identical(recorded(campaign, "Binding"), "own-core")
  }
  expect_match(recorded(file.path(folder, "intel"), "MPI-Library"), "^Intel")
})

test_that("Open MPI 4 counts no host as oversubscribed, which would make its ranks yield", {
  folder <- scratch("session")
  result <- succeed(testbed_script(character(), paste(
    "OMPI_MCA_mpi_show_mca_params=all", BRIEF_RUN, "--mpi openmpi --only zoo,jumbo -o c"
  ), folder))
  expect_match(result$stderr, "mpi_yield_when_idle=false")
})
