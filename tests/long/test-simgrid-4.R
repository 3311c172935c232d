# A new folder, in which the tree has built the benchmark.
built_in_tree <- function() {
  skip_without_tree()
  work <- dirname(scratch())
  sources <- c("Makefile", "bench", "spy", "calibrate", "analysis")
  file.copy(file.path(ROOT, sources), work, recursive = TRUE)
  in_tree(work, "make -s build/bin/smpi-zoo-bench-smpi")
  work
}

test_that("SimGrid 4 gives an export the same times as this machine's, from 1 byte up", {
  work <- built_in_tree()
  planted <- disturbed_campaign(simulated_campaign())
  succeed(smpi_zoo("fit", planted))
  for (campaign in c(planted, judged_fit("graphene")$campaign, judged_fit("stampede")$campaign)) {
    edges <- outer(exported_thresholds(campaign), -1:0, `+`)
    here <- simulated_times(campaign, unique(pmax(c(round(10^seq(0, 7, 0.05)), edges), 1)))
    writeLines(sprintf("%s,%.0f", here$operation, here$size_bytes), file.path(work, "plan.csv"))
    file.copy(file.path(campaign, c("platform.xml", "hostfile")), work, overwrite = TRUE)
    in_tree(work, paste(
      "rm -rf there; smpirun -np 2 -platform platform.xml -hostfile hostfile",
      "--cfg=smpi/simulate-computation:no build/bin/smpi-zoo-bench-smpi",
      "--only zoo --plan plan.csv --budget 1e7 -o there"
    ))
    expect_match(zoo_metadata(file.path(work, "there"))[["MPI-Library"]], "Version 4[.]")
    there <- zoo_samples(file.path(work, "there"))
    expect_lt(max(abs(there$duration_s / here$duration_s - 1)), 1e-5)
  }
})

test_that("the noisy library builds against SimGrid 4, and draws the same times from a seed", {
  work <- built_in_tree()
  file.copy(list.files(noisy_truth(), "[.](cpp|txt|xml)$", full.names = TRUE), work)
  build <- grep("^// +c[+][+] ", readLines(file.path(work, "platform-noisy.cpp")), value = TRUE)
  in_tree(work, sub("^//", "", build))
  sizes <- round(10^seq(0, 7, 0.05))
  writeLines(sprintf("pingpong,%.0f", sizes), file.path(work, "plan.csv"))
  for (hosts in list(c("left", "right"), c("left", "left"))) {
    writeLines(hosts, file.path(work, "hostfile"))
    in_tree(work, paste(
      "rm -rf there; smpirun -np 2 -platform ./platform-noisy.so -hostfile hostfile",
      "--cfg=smpi/simulate-computation:no build/bin/smpi-zoo-bench-smpi",
      "--only zoo --plan plan.csv --budget 1e5 --seed 1 -o there"
    ))
    there <- smpizoo::read_campaign(file.path(work, "there"))
    expect_match(there$metadata$zoo[["MPI-Library"]], "Version 4[.]")
    there_s <- smpizoo:::sample_times(there, seq_along(sizes))
    expect_lt(max(abs(there_s / noisy_pingpongs(sizes, hosts = hosts) - 1)), 0.005)
  }
})

test_that("SimGrid 4 routes each sort of machine as this machine's does", {
  testthat::skip_if_not(nzchar(TREE), "needs root, and a Debian 13 tree in SMPI_ZOO_SIMGRID4_ROOT")
  work <- dirname(scratch())
  file.copy(file.path(ROOT, "tests", "programs", "flows.c"), work)
  in_tree(work, "smpicc flows.c -o flows")
  conf <- written_file("topology.conf", FOUR_RACKS, "SwitchName=far Nodes=m[001-120],oak")
  machines <- list(
    c("--topology", conf, "--kinds", paste0("n[01-08]=", network_table(2.5e7, 9e-6))),
    c("--fat-tree", "2x2x4", "--oversubscription", 2), c("--torus", "4x4"),
    c("--dragonfly", "2x2x2x2")
  )
  for (machine in machines) {
    folder <- fit_machine(machine)
    hosts <- readLines(file.path(folder, "hostfile"))
    hosts <- flow_ends(hosts[1:4], rev(hosts)[1:4])
    file.copy(file.path(folder, "platform.xml"), work, overwrite = TRUE)
    writeLines(hosts, file.path(work, "hostfile"))
    there <- in_tree(work, paste(
      "smpirun -np 8 -platform platform.xml -hostfile hostfile --cfg=smpi/simulate-computation:no",
      "./flows 1000 0 1 2 3 4 5 6 7"
    ))
    rates <- 1000 / scan(text = there$stdout, quiet = TRUE)
    expect_equal(rates, simulated_rates(folder, hosts, 1000), tolerance = 1e-3, label = machine[1])
  }
})
