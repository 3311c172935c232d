# Debian's hpcc, predictions across networks, and the spy under Slurm.

test_alone("a halo code's run time at 200 Mbit/s is predicted from the unshaped testbed", {
  outcome <- predict_on_testbed(halo_words())
  ranks <- spy_table(outcome$trace, "ranks")
  expect_gt(sum(ranks$mpi_s) / sum(ranks$span_s), 0.3)
  expect_lt(sum(ranks$mpi_s) / sum(ranks$span_s), 0.7)
  expect_equal(outcome$predicted_s, outcome$real_s, tolerance = 0.15)
})

test_alone("hpcc receives what it sends, and its run time at 200 Mbit/s is predicted", {
  folder <- hpcc_folder()
  outcome <- predict_on_testbed(c(testbed_launcher("openmpi"), "hpcc"), open_mpi_command(), folder)
  expect_true("Success=1" %in% readLines(file.path(folder, "hpccoutf.txt")))
  messages <- spy_table(outcome$trace, "messages")
  expect_identical(nrow(messages), 2L)
  expect_identical(messages$received_bytes, messages$bytes)
  expect_equal(outcome$predicted_s, outcome$real_s, tolerance = 0.15)
})

test_alone("ranks fold in a batch job, with either library", {
  folder <- scratch("slurm")
  launches <- c(mpich = "srun --mpi=pmi2", openmpi = "mpiexec.openmpi --allow-run-as-root")
  finalize <- file.path(ROOT, "examples", "finalize.c") # MPICH may hang at its end over TCP
  programs <- vapply(names(launches), \(mpi) spied_program("planted_work.c", mpi, finalize), "")
  jobs <- sprintf(
    "sbatch --wait -N2 --wrap 'smpi-zoo spy --fold --trace -o %s -- %s -n 12 %s 5 8 wait'",
    names(launches), launches, programs
  )
  succeed(testbed_script("--slurm", jobs, folder))
  for (mpi in names(launches)) {
    log <- list(log = file.path(folder, mpi))
    ranks <- spy_table(log, "ranks")
    expect_setequal(spy_table(log, "resources")$host, c("node1", "node2"))
    expect_equal((ranks$span_s - ranks$mpi_s) / 0.04, c(rep(1, 11), 2), tolerance = 0.1)
  }
})

test_alone("the spy works behind srun and in front of it, and after a job is cancelled", {
  folder <- scratch("slurm")
  srun <- "srun --mpi=pmi2 -N2 -n2"
  planted <- spied_program("spy_planted.c")
  result <- succeed(testbed_script("--slurm", c(
    paste(srun, "smpi-zoo spy -o behind --", planted, "peak abort || true"),
    paste("smpi-zoo spy -o front --", srun, planted, "peak abort || true"),
    paste(srun, "smpi-zoo spy -o cancelled --", spied_program("spy_halo.c"), "1000000000 100 1 &"),
    "until [ $(ls cancelled/records/*/*.record 2>/dev/null | wc -l) = 2 ]; do sleep 0.1; done",
    "sleep 1; scancel --user $(id -un); wait || true",
    "smpi-zoo spy --tables behind; smpi-zoo spy --tables cancelled"
  ), folder))
  for (log in c("behind", "front")) {
    resources <- spy_table(list(log = file.path(folder, log)), "resources")
    expect_identical(resources$host, c("node1", "node2"))
    expect_identical(resources$rss_max_bytes > 200e6, c(FALSE, TRUE))
  }
  expect_gt(sum(spy_table(list(log = file.path(folder, "cancelled")), "messages")$messages), 100)
})
