test_alone("50 one-second launches on four nodes end by themselves", {
  folder <- scratch("launches")
  launches <- sprintf(paste(
    "for i in $(seq 50); do timeout 20 mpiexec.mpich -hosts node1,node2,node3,node4,node1,node2",
    "-n 6 smpi-zoo-bench --budget 1 -o %s/$i || exit; done"
  ), folder)
  succeed(on_testbed(c("--nodes", 4), c("bash", "-c", launches), timeout_s = 600))
  expect_length(list.files(folder, "^jumbo[.]csv$", recursive = TRUE), 50)
})

test_alone("a default run with Open MPI gives a platform on two and on four nodes", {
  build <- dirname(dirname(open_mpi_command()))
  succeed(run_program(
    c("make", "-sj2", paste0("BUILD=", build), "MPICC=mpicc.openmpi"), c(MAKEFLAGS = ""),
    wd = ROOT, timeout_s = 300
  ))
  for (nodes in c(2, 4)) {
    campaign <- scratch()
    words <- c(open_mpi_command(), "run", "-o", campaign)
    ran <- succeed(on_testbed(c("--nodes", nodes, "--rate", "200mbit"), words, timeout_s = 300))
    expect_match(ran$stdout, "Verdict: (good|usable)")
    expect_identical(platform_options(campaign)[["smpi/coll-selector"]], "ompi")
  }
})
