# Hosts, hostfiles and launchers, without Slurm.

# The arguments that the launcher would get: a stand-in prints them, and starts nothing.
launched <- function(...) {
  result <- on_testbed(c("--nodes", 4), c("smpi-zoo", "measure", ..., "-o", scratch()))
  regmatches(result$stderr, regexpr("(?<=\n)LAUNCH .*", result$stderr, perl = TRUE))
}

test_that("a launcher line is split at spaces outside quotes, and nothing in it is run", {
  line <- launched("--launcher", "printf 'LAUNCH %s|%s|%.0s%.0s%.0s' 'a  b' $(id);{ranks}")
  expect_match(line, "^LAUNCH a  b\\|\\$\\(id\\);[0-9]+\\|")
})

test_that("wrong hosts and launchers are refused before anything starts", {
  campaign <- scratch()
  measure <- function(...) smpi_zoo("measure", "-o", campaign, ...)
  empty <- scratch("hosts")
  writeLines("# none", empty)
  expect_refusal(measure("--hostfile", empty), "names no host")
  expect_refusal(measure("--hostfile", scratch()), "cannot read the hostfile")
  expect_refusal(measure("--hostfile", empty, "--hosts", "a,b"), "not both", 2L)
  expect_refusal(measure("--hosts", "a,b,c"), "two or four names", 2L)
  expect_refusal(measure("--hosts", "$(id),b"), "is no host name", 2L)
  expect_refusal(measure("--launcher", "no-such-launcher -n 2"), "cannot find the launcher")
  expect_refusal(measure("--launcher", "mpiexec 'a"), "quote is not closed", 2L)
  expect_refusal(measure("--launcher", "srun"), "needs an allocation")
  expect_refusal(measure("--patience", "soon"), "whole number of seconds", 2L)
  expect_refusal(
    measure("--hosts", "localhost,localhost", "--launcher", "mpiexec.mpich -n 2"),
    "would ignore the hosts", 2L
  )
  expect_false(file.exists(campaign))
})

test_alone("samples come home from a node that does not share the folder", {
  folder <- scratch("session")
  # Only node1 keeps the real folder: every other node finds an empty one that it cannot write.
  agent <- c(
    "#!/bin/sh", "while [ \"${1#-}\" != \"$1\" ]; do shift; done; node=$1; shift",
    sprintf("exec on-node $node \"cd /; mount -t tmpfs -o ro own %s; $*\"", folder)
  )
  writeLines(agent, agent <- scratch("agent"))
  Sys.chmod(agent)
  result <- succeed(testbed_script(c("--nodes", 3), c(
    "mkdir work; cd work", paste0("export HYDRA_LAUNCHER_EXEC=", agent),
    paste(BRIEF_RUN, "--hosts node1,node2 -o near"),
    paste(BRIEF_RUN, "--hosts node3,node2 -o 'far away'")
  ), folder))
  remote <- regmatches(result$stderr, gregexpr("(?<=go to )[^,]*", result$stderr, perl = TRUE))[[1]]
  expect_match(remote, "^node3:/tmp/")
  expect_false(file.exists(sub("node3:", "", remote)))
  for (name in c("near", "far away")) {
    expect_gt(nrow(smpizoo::read_campaign(file.path(folder, "work", name))$zoo), 0)
  }
  expect_identical(recorded_hosts(file.path(folder, "work/far away"))[1:2], c("node3", "node2"))
})

test_alone("in an allocation, its nodes are used, with a launcher that works", {
  folder <- scratch("session")
  result <- succeed(testbed_script(c("--nodes", 4, "--slurm"), c(
    paste("salloc -w node2,node4 --ntasks-per-node 1", BRIEF_RUN, "-o inside"),
    paste("! salloc -w node2,node4", BRIEF_RUN, "--hosts node1,node2 -o outside")
  ), folder))
  expect_match(result$stderr, "with srun --mpi=pmi2, into inside")
  expect_match(result$stderr, "node1 is not among this Slurm job's nodes")
  expect_identical(recorded_hosts(file.path(folder, "inside"))[1:2], c("node2", "node4"))
})
