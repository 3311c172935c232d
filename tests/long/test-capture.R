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

test_alone("by default nothing is aggregated, and an administrator's capture serves as well", {
  campaign <- measure_beside_tcpdump("--only ping --budget 1.5", interface = "any")
  own <- file.path(campaign, "ping.pcap")
  given <- file.path(dirname(campaign), "all.pcap")
  succeed(smpi_zoo("fit", campaign))
  summary <- summary_of(campaign)
  slow <- summary[summary$sleep_latencies == 10, ]
  expect_gt(sum(slow$bursts) / sum(slow$messages), 0.8)
  expect_gt(sum(slow$packets) / sum(slow$messages), 0.8)
  expect_equal(summary$packets, tcpdump_counts(own, campaign, TRUE))
  expect_true(all(summary$slept_s >= summary$sleep_s - 2e-3 * summary$sleep_s))
  expect_lt(median(slow$slept_s / slow$sleep_s), 1.05)

  # Only the ranks' own connection, headers only, though the launcher's crossed the same link.
  packets <- dump_packets(own, campaign)
  expect_length(unique(c(packets$from, packets$to)), 2)
  expect_gt(length(unique(dump_packets(given, campaign)$from)), 2)
  expect_lt(file.size(own) / nrow(packets), 16 + 66 + 2)
  expect_identical(ping_metadata(campaign)$`Capture-Packets`, as.character(nrow(packets)))
  expect_identical(readBin(own, "raw", 4), as.raw(c(0x4d, 0x3c, 0xb2, 0xa1)))

  expect_refusal(
    smpi_zoo("fit", campaign, "--pcap", file.path(campaign, "ping.csv")), "no pcap or pcapng file"
  )
  copy <- scratch()
  succeed(smpi_zoo("fit", campaign, "--pcap", given, "-o", copy))
  expect_equal(summary_of(copy)$packets, tcpdump_counts(given, campaign, FALSE))
  expect_true(file.exists(file.path(copy, "given.pcap")))

  writeBin(readBin(own, "raw", file.size(own) - 7), own)
  cut <- succeed(smpi_zoo("fit", campaign))
  expect_match(cut$stderr, "ping.pcap is cut: after \\d+ packets")
})
