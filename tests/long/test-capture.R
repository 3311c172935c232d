# Packets of the other experiments, captured on the testbed.

test_alone("--capture finds the rendezvous, in samples that the fit does not see", {
  campaign <- scratch()
  succeed(on_testbed(character(), c(
    "smpi-zoo", "measure", "--only", "zoo,jumbo", "--capture", "--max-size", "200kB", "--budget", 6,
    "-o", campaign
  ), env = c(UCX_RNDV_THRESH = "6000")))
  dump <- succeed(run_program(c("tcpdump", "-nqr", file.path(campaign, "captured.pcap"))))
  expect_match(dump$stdout, "IP 10.77.0.1.* > 10.77.0.2")
  read <- smpizoo::read_campaign(campaign)
  pass <- smpizoo:::analyse_captured_pass(read)
  expect_setequal(pass$summary$experiment, c("zoo", "jumbo"))
  expect_lt(pass$handshake$none_to_bytes, 6000)
  expect_gte(pass$handshake$from_bytes, 6000)
  captured <- utils::read.csv(file.path(campaign, "captured", "zoo.csv"))
  expect_length(intersect(captured$start_s, read$zoo$start_s), 0)
})
