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
