test_alone("the measuring side cross-compiles for aarch64, runs under qemu, and is fitted here", {
  sysroot <- file.path(BUILD, "arm-sysroot")
  libraries <- file.path(sysroot, c("usr/lib", "lib"), "aarch64-linux-gnu")
  if (!file.exists(file.path(libraries[1], "libmpich.so"))) {
    succeed(run_program(c(file.path(ROOT, "tests/long/arm-sysroot"), sysroot), timeout_s = 900))
  }
  prefix <- scratch("arm")
  succeed(make(
    "install", paste0("PREFIX=", prefix), paste0("BUILD=", scratch("build")),
    "CC=aarch64-linux-gnu-gcc", "MPICC=aarch64-linux-gnu-gcc", "LDLIBS=-lmpich",
    sprintf("CPPFLAGS=--sysroot=%1$s -I%1$s/usr/include/aarch64-linux-gnu/mpich", sysroot),
    sprintf("LDFLAGS=--sysroot=%s -Wl,-rpath-link,%s", sysroot, paste(libraries, collapse = ":"))
  ))
  command <- file.path(prefix, "bin", "smpi-zoo")
  expect_match(succeed(run_program(c(command, "sbatch", "--print")))$stdout, "measure --retry")

  campaign <- scratch()
  launcher <- paste("mpiexec.mpich -n {ranks} qemu-aarch64 -L", shQuote(sysroot))
  succeed(run_program(c(command, "measure", "--launcher", launcher, "--budget", 4, "-o", campaign)))
  expect_match(recorded(campaign, "System"), "aarch64$")
  succeed(smpi_zoo("fit", campaign))
  expect_true(file.exists(file.path(campaign, "platform.xml")))
})
