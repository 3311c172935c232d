test_that("a build for another SimGrid makes what runs in this one on first use, and keeps it", {
  folder <- scratch("my tools")
  command <- copy_build(folder)
  writeLines("another SimGrid", file.path(folder, "lib", "smpi-zoo", "simgrid-version"))
  parts <- smpizoo:::SIMULATED_PARTS
  for (part in parts) writeLines("for another SimGrid", file.path(folder, part[["path"]]))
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

  withr::local_envvar(c(cache, SMPI_ZOO_BIN = dirname(command)))
  for (name in names(parts)) {
    built <- suppressMessages(smpizoo:::simulated_part(name))
    expect_identical(readBin(built, "raw", 4), charToRaw("\177ELF"), label = name)
  }
  expect_no_error(smpizoo:::try_runtime())
})
