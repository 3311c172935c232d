# The main job, between two testbed nodes, with each MPI library.

expect_main_job_with <- function(library, ...) {
  build <- scratch("build")
  # The parts that do not depend on MPI need no second build.
  command <- copy_build(build)
  succeed(make("measuring", paste0("BUILD=", build), ...))
  campaign <- scratch()
  run <- function(budget_s) {
    words <- c(command, "run", "--budget", budget_s, "-o", campaign)
    on_testbed(c("--rate", "1gbit"), words, timeout_s = 600)
  }
  expect_main_job_done(run, 6, campaign)
  expect_match(recorded(campaign, "MPI-Library"), library)
  expect_identical(recorded_hosts(campaign)[1:2], c("node1", "node2"))
  # Far below shared memory: the messages took the shaped link.
  samples <- smpizoo::read_campaign(campaign)$zoo
  samples <- samples[samples$operation == "pingpong" & samples$size_bytes > 1e5, ]
  expect_lt(stats::median(2 * 8 * samples$size_bytes / samples$duration_s), 1.3e9)
}

test_alone("the main job runs with Debian's MPICH", {
  expect_main_job_with("MPICH", "MPICC=mpicc.mpich")
})

test_alone("the main job runs with Debian's Open MPI", {
  expect_main_job_with("Open MPI", "MPICC=mpicc.openmpi")
})

test_alone("the main job runs with conda-forge's newest MPICH", {
  skip_if_not(nzchar(Sys.which("micromamba")), "needs micromamba")
  prefix <- file.path(BUILD, "conda-mpich")
  create <- c("micromamba", "create", "-yp", prefix, "--override-channels", "-c", "conda-forge")
  if (!dir.exists(prefix)) succeed(run_program(c(create, "mpich"), timeout_s = 900))
  package <- list.files(file.path(prefix, "conda-meta"), "^mpich-")
  version <- strsplit(package, "-")[[1]][2]
  expect_main_job_with(paste("MPICH.*", version), paste0("MPICC=", prefix, "/bin/mpicc"), "CC=gcc")
})
