# Where the ranks run: their cores and their hosts.

CORES <- parallel::mcaffinity()[1:2] - 1
ON_TWO_CORES <- paste("taskset -c", paste(CORES, collapse = ","))
# So that the two count as cores even where they are hardware threads of one.
FLAT_NODE <- c(HWLOC_SYNTHETIC = sprintf("core:%d pu:1", max(CORES) + 1))

pinning <- function(campaign) strsplit(recorded(campaign, "Pinning"), "; ")[[1]]

test_alone("nodes of one kernel get different cores, unless crowded or bound by the user", {
  folder <- scratch("session")
  run <- paste(ON_TWO_CORES, BRIEF_RUN)
  bind <- sprintf("exec taskset -c $((PMI_RANK ? %d : %d)) \"$@\"", CORES[1], CORES[2])
  swapping <- paste("mpiexec.mpich -n 2 sh -c", shQuote(bind), "sh")
  succeed(testbed_script(c("--nodes", 4), c(
    paste(run, "--hosts node1,node2 -o own"), paste(run, "-o crowded"),
    paste(run, "--hosts node1,node2 --launcher 'mpiexec.mpich -bind-to none' -o unbound"),
    paste(run, "--launcher", shQuote(swapping), "-o given")
  ), folder, env = FLAT_NODE))
  campaigns <- file.path(folder, c("own", "crowded", "unbound", "given"))
  expect_identical(
    vapply(campaigns, recorded, "", "Binding", USE.NAMES = FALSE),
    c("own-core", "crowded", "given", "given")
  )
  expect_identical(pinning(campaigns[1]), as.character(CORES))
  expect_match(c(pinning(campaigns[2]), pinning(campaigns[3])), "^[0-9]+[-,][0-9]+$")
  expect_identical(pinning(campaigns[4]), as.character(rev(CORES)))
})

test_alone("a launcher that misses a host is named, and addresses are no miss", {
  folder <- scratch("session")
  result <- succeed(testbed_script(character(), c(
    paste("!", BRIEF_RUN, "--launcher 'env ASKED={hosts} mpiexec.mpich -n 2' -o missed"),
    paste(BRIEF_RUN, "--hosts 10.77.0.1,10.77.0.2 -o addresses")
  ), folder))
  expect_match(result$stderr, "the launcher missed node2: it put the ranks on node1, node1")
  expect_identical(list.files(folder), "addresses")
  expect_identical(recorded_hosts(file.path(folder, "addresses")), c("node1", "node2"))
})

# What a stand-in for a launcher is given, when each host claims three cores of its own kernel.
launch_of <- function(name, version, ..., env = character()) {
  launcher <- scratch(name)
  writeLines(c(
    "#!/bin/sh", "case $* in", paste0("--version) echo '", version, "' ;;"),
    "*--cores*) printf '@smpi-zoo cores count=%s kernel=%s\\n' 3 one 4 other ;;",
    "*) echo \"WORDS $*\"; env ;;", "esac"
  ), launcher)
  Sys.chmod(launcher)
  hosts <- c("--hosts", "localhost,127.0.0.1")
  smpi_zoo("measure", hosts, "--launcher", launcher, ..., "-o", scratch(), env = env)$stderr
}

test_that("hosts with cores of their own get a rank for each, as many as the smallest has", {
  expect_match(launch_of("mpiexec", "HYDRA"), "-hosts (localhost,127.0.0.1,?){3} -wdir / -n 6 ")
  expect_match(launch_of("mpiexec", "HYDRA", "--only", "jumbo"), " -n 4 ")
  expect_match(launch_of("mpiexec", "HYDRA", "--only", "ping"), " -n 2 ")
})

test_that("srun keeps the user's binding, but not an enclosing step's nor the job's GPUs", {
  job <- c(SLURM_CPU_BIND = "map_cpu:3", SLURM_GPUS_PER_TASK = "1")
  given <- launch_of("srun", "slurm", env = job)
  expect_match(given, "\nSLURM_CPU_BIND=map_cpu:3\n")
  expect_match(given, "--no-bind")
  expect_no_match(given, "SLURM_GPUS_PER_TASK")
  inherited <- launch_of("srun", "slurm", env = c(job, SLURM_CPU_BIND_TYPE = "map_cpu:"))
  expect_match(inherited, "\nSLURM_CPU_BIND=none\n")
  expect_no_match(inherited, "--no-bind")
})

test_that("Cray MPICH gets a choice of card that suits unbound ranks, unless the user has one", {
  policy <- function(...) {
    said <- launch_of("srun", "slurm", env = c(CRAY_MPICH_VERSION = "8.1.28", ...))
    regmatches(said, regexpr("(?<=MPICH_OFI_NIC_POLICY=).*", said, perl = TRUE))
  }
  expect_identical(policy(), "BLOCK")
  expect_identical(policy(MPICH_OFI_NIC_POLICY = "NUMA"), "BLOCK")
  expect_identical(policy(MPICH_OFI_NIC_POLICY = "NUMA", SLURM_CPU_BIND = "cores"), "NUMA")
  expect_identical(policy(MPICH_OFI_NIC_POLICY = "USER"), "USER")
})

test_alone("a node of two sockets is recorded, and measured across them", {
  campaign <- scratch()
  sockets <- c(HWLOC_SYNTHETIC = sprintf("package:%d numa:1 core:1 pu:1", max(CORES) + 1))
  words <- paste(ON_TWO_CORES, sub("0.1", "0.5", BRIEF_RUN), "-o", campaign)
  succeed(run_program(c("sh", "-c", words), sockets))
  expect_equal(as.numeric(recorded(campaign, "Sockets")), max(CORES) + 1)
  expect_identical(recorded(campaign, "NUMA-Domains"), recorded(campaign, "Sockets"))
  samples <- smpizoo::read_campaign(campaign)$sockets
  expect_setequal(paste(samples$side, samples$size_bytes), paste("across", 2^c(3, 10, 15, 20)))
})

test_alone("--mpi chooses the library, and its settings are recorded", {
  folder <- scratch("session")
  settings <- c(MVP_A = "1", PSM3_A = "2", HCOLL_A = "3", UCC_A = "4")
  run <- paste(BRIEF_RUN, "--mpi OpenMPI -o c")
  succeed(testbed_script(character(), run, folder, env = settings))
  campaign <- file.path(folder, "c")
  expect_match(recorded(campaign, "MPI-Library"), "^Open MPI")
  expect_match(recorded(campaign, "Transport-Variables"), "HCOLL_A=3 MVP_A=1 .*PSM3_A=2 UCC_A=4")
  expect_refusal(smpi_zoo("measure", "--mpi", "x"), "no 'x'; it has: mpich openmpi", 2L)
})

test_alone("--busy-cores keeps threads computing, and the campaign records them", {
  campaign <- scratch()
  launcher <- processx::process$new("timeout", c(
    "60", "mpiexec.mpich", "-n", "2", "smpi-zoo-bench", "-o", campaign, "--only", "speed",
    "--budget", "1", "--busy-cores", "3"
  ))
  while (launcher$is_alive() && !file.exists(file.path(campaign, "speed.csv"))) Sys.sleep(0.01)
  ranks <- Filter(
    function(child) ps::ps_name(child) == "smpi-zoo-bench",
    ps::ps_children(launcher$as_ps_handle(), recursive = TRUE)
  )
  expect_identical(diff(range(vapply(ranks, ps::ps_num_threads, 1L))), 3L)
  launcher$wait()
  expect_identical(read.dcf(file.path(campaign, "speed.meta"))[[1, "Busy-Cores"]], "3")
})
