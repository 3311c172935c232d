# The runtime must get a program's calls, however SimGrid was linked.

relinked <- function(...) {
  shared <- c("-shared", "-fPIC")
  simgrid <- compile("relinked.c", "cc", c(shared, "-DSIMGRID", ...))
  program <- compile("relinked.c", "cc", c(shared, "-DPROGRAM", simgrid))
  sources <- c("runtime/kernel/relink.c", "runtime/kernel/elf.c", "common/fail.c")
  runtime <- compile("relinked.c", "cc", c(
    shared, "-D_GNU_SOURCE", paste0("-I", file.path(ROOT, c(".", "runtime"))),
    file.path(ROOT, sources), "-Wl,--no-as-needed", simgrid
  ))
  simulator <- scratch("simulator")
  succeed(run_program(c("cc", runtime, "-o", simulator)))
  run_program(c(simulator, program))
}

test_that("calls reach the runtime through relocations, and when the linker made them direct", {
  expect_identical(relinked("-DINLINING=noipa")$stdout, "1111\n")
  expect_identical(relinked("-DINLINING=noipa", "-Wl,-Bsymbolic-functions")$stdout, "1111\n")
})

test_that("a call that the compiler has inlined is refused at the start", {
  result <- relinked("-DINLINING=used", "-fno-semantic-interposition")
  expect_identical(result$status, 1L)
  expect_match(result$stderr, "its calls of PMPI_Ask cannot be taken over")
})

test_that("Fortran gets right values, and the same times from a SimGrid that calls itself", {
  folder <- scratch("symbolic")
  succeed(run_program(c(shared_path("judge", "symbolic-simgrid"), folder)))
  words <- c(
    "simulate", released("campaign"), "--nodes", 3, "--cfg=smpi/simulate-computation:no",
    "--", compile("messages.f90", "smpif90")
  )
  usual <- succeed(smpi_zoo(words))
  expect_identical(usual$stdout, "all 3 ranks right\n")
  withr::local_path(file.path(folder, "bin"))
  expect_identical(succeed(smpi_zoo(words))[c("stdout", "stderr")], usual[c("stdout", "stderr")])
})

test_that("std::chrono shows simulated time", {
  program <- compile("chrono.cpp", "smpicxx")
  run <- smpizoo:::run_simgrid(BUSY, "left", program, dirname(scratch()), smpizoo:::NO_COMPUTATION)
  expect_identical(run$output, "30.000 30.000")
})
