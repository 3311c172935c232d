# Eight nodes under two leaves, of which a campaign measures four. The others are predicted.

LARGE_BYTES <- 4e6

# The real rate of a large message within each pair, on a testbed of these `options`.
real_rates <- function(options, pairs) {
  # MPICH can hang in MPI_Finalize over TCP.
  program <- compile("pingpong.c", flags = file.path(ROOT, "examples", "finalize.c"))
  sizes <- paste(rep(sprintf("%.0f", LARGE_BYTES), 3), collapse = " ")
  lines <- sprintf("timeout 30 mpiexec.mpich -hosts %s -n 2 %s %s", pairs, program, sizes)
  printed <- succeed(on_testbed(options, c("bash", "-ec", paste(lines, collapse = "\n"))))$stdout
  LARGE_BYTES / apply(matrix(scan(text = printed, quiet = TRUE), 3), 2, median)
}

expect_predicted <- function(folder, options, pairs) {
  real <- real_rates(options, pairs)
  hosts <- strsplit(pairs, ",")
  plain <- vapply(hosts, simulated_rates, 1, folder = folder)
  runtime <- LARGE_BYTES / vapply(hosts, runtime_one_way_s, 1, folder = folder, LARGE_BYTES)
  message(paste(sprintf(
    "%s: %.1f MB/s; plain %+.1f%%, simulate %+.1f%%\n", pairs, real / 1e6, 100 * (plain / real - 1),
    100 * (runtime / real - 1)
  ), collapse = ""))
  expect_lt(max(abs(c(plain, runtime) / real - 1)), 0.1)
}

test_alone("sbatch picks two nodes of each leaf, and the other nodes are predicted", {
  testbed <- c("--nodes", 8, "--rate", "400mbit", "--trunk", "200mbit")
  campaign <- scratch()
  succeed(on_testbed(c(testbed, "--slurm"), timeout_s = 200, c(
    "smpi-zoo", "sbatch", "--across-leaves", "-x", "node2", "--campaign", campaign, "--budget", 30,
    "--only", "zoo,jumbo", "--wait"
  )))
  expect_match(zoo_metadata(campaign)[["Hosts"]], "^node1, node3, node5, node6")
  succeed(smpi_zoo("fit", campaign))
  expect_predicted(campaign, testbed, c("node2,node4", "node7,node8", "node2,node7"))
  together <- simulated_rates(campaign, c("node2", "node7", "node4", "node8"))
  expect_equal(together / goodput(100), c(1, 1), tolerance = 0.1)

  testbed <- c(testbed, rbind("--rate", paste0(c("node2", "node4", "node8"), "=100mbit")))
  slow <- scratch()
  succeed(on_testbed(testbed, c(
    "smpi-zoo", "measure", "--hosts", "node2,node4", "--only", "zoo", "--budget", 15, "-o", slow
  )))
  succeed(smpi_zoo("fit", campaign, "--kinds", paste0("'node[2,4,8]=", slow, "'")))
  expect_predicted(campaign, testbed, c("node7,node8", "node2,node8", "node3,node7", "node5,node7"))
})
