test_that("a build without a runtime for this SimGrid makes one on first use, and keeps it", {
  folder <- scratch("my tools")
  command <- copy_build(folder)
  writeLines("another SimGrid", file.path(folder, "lib", "smpi-zoo", "runtime", "simgrid-version"))
  words <- c(
    "simulate", released("campaign"), "--cfg=smpi/simulate-computation:no",
    "--", compile("subject.c", "smpicc"), "send", 1000000L
  )
  cache <- c(R_USER_CACHE_DIR = scratch("a cache"))
  first <- succeed(run_program(c(command, words), cache, timeout_s = 300))
  second <- succeed(run_program(c(command, words), cache))
  expect_match(first$stderr, "Building the runtime")
  expect_no_match(second$stderr, "Building")
  expect_identical(c(first$stdout, second$stdout), rep(succeed(smpi_zoo(words))$stdout, 2))
})
