# `make run` between two testbed nodes, and the spy, with each MPI library.

NODES <- c("--rate", "1gbit")

# `settings` are for make. Returns the smpi-zoo command that it built.
expect_main_job_with <- function(library, settings, env = character()) {
  build <- scratch("build")
  # The R package does not depend on MPI, and needs no second build.
  command <- copy_build(build)
  settings <- c(paste0("BUILD=", build), "MPIS=", settings)
  succeed(make("all", settings))
  campaign <- scratch()
  run <- function(budget_s) {
    words <- c("make", "-s", "run", settings, paste0(c("BUDGET=", "OUT="), c(budget_s, campaign)))
    on_testbed(NODES, words, env = c(env, MAKEFLAGS = ""), timeout_s = 600, wd = ROOT)
  }
  expect_main_job_done(run(10), campaign)
  expect_match(recorded(campaign, "MPI-Library"), library)
  expect_identical(recorded_hosts(campaign)[1:2], c("node1", "node2"))
  # Far below shared memory: the messages took the shaped link.
  samples <- smpizoo::read_campaign(campaign)$zoo
  samples <- samples[samples$operation == "pingpong" & samples$size_bytes > 1e5, ]
  expect_lt(stats::median(2 * 8 * samples$size_bytes / samples$duration_s), 1.3e9)
  command
}

expect_all_ranks_logged <- function(command, launch, env = character()) {
  bench <- c(paste0(command, "-bench"), "--probe")
  for (is_behind in c(FALSE, TRUE)) {
    spying <- c(command, "spy", "-o", log <- scratch("log"), "--")
    words <- if (is_behind) c(launch, spying, bench) else c(spying, launch, bench)
    result <- succeed(on_testbed(NODES, words, env = env))
    expect_identical(smpizoo::read_spy_log(log)$resources$host, c("node1", "node2"))
    expect_no_match(result$stderr, "spy: warning")
  }
}

HYDRA_RANKS <- c("-hosts", "node1,node2", "-ppn", 1, "-n", 2)

test_alone("Debian's Open MPI runs the main job", {
  expect_main_job_with("Open MPI", "MPICC=mpicc.openmpi")
})

test_alone("MPICH 5 runs the main job, and the spy", {
  prefix <- conda_prefix("mpich5", "mpich>=5")
  command <- expect_main_job_with("MPICH.* 5", c(paste0("MPICC=", prefix, "/bin/mpicc"), "CC=gcc"))
  expect_all_ranks_logged(command, c(file.path(prefix, "bin", "mpiexec"), HYDRA_RANKS))
})

test_alone("Open MPI 5 runs the main job, and the spy", {
  prefix <- conda_prefix("ompi5", "openmpi>=5")
  settings <- c(paste0("MPICC=", prefix, "/bin/mpicc"), "CC=gcc")
  # R puts the system's folder there, whose libmpi has the same name.
  env <- c(LD_LIBRARY_PATH = "")
  command <- expect_main_job_with("Open MPI v5", settings, env)
  expect_all_ranks_logged(command, c(file.path(prefix, "bin", "mpiexec"), "-H", "node1,node2"), env)
})

test_alone("Intel MPI runs the main job, and the spy", {
  intel <- intel_mpi()
  command <- expect_main_job_with("^Intel", paste0("MPIEXEC=", intel$mpiexec), intel$env)
  expect_all_ranks_logged(command, c(intel$mpiexec, HYDRA_RANKS), intel$env)
})
