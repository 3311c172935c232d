test_alone("a build without libpcap measures, and says what would enable the capture", {
  build <- scratch("build")
  succeed(make("measuring", paste0("BUILD=", build), "PCAP_LIBS=-lno-such-library"))
  libraries <- succeed(run_program(c("ldd", file.path(build, "bin", "smpi-zoo-bench"))))
  expect_no_match(libraries$stdout, "pcap")
  campaign <- scratch()
  measured <- succeed(on_testbed(character(), c(
    file.path(build, "bin", "smpi-zoo"), "measure", "--only", "ping", "--capture", "--budget", 1,
    "-o", campaign
  )))
  expect_match(measured$stderr, "ping: no packet capture: this build has no libpcap; install it")
  fit <- succeed(smpi_zoo("fit", campaign))
  expect_match(fit$stdout, "No packet capture: this build")
})
