# Ping on the testbed, on shared memory and in SimGrid, checked with tcpdump and pj_dump.

test_alone("under Nagle, timings and packets show the same bursts, timer and buffer", {
  campaign <- measure_beside_tcpdump(
    "--only ping --budget 4", c(UCX_TCP_NODELAY = "n"), "ethtool -K eth0 tso off gso off"
  )
  fit <- succeed(smpi_zoo("fit", campaign))
  expect_match(gsub("\\s+", " ", fit$stdout), "holds mice back until a buffer")
  summary <- summary_of(campaign)
  expect_identical(nrow(summary), 9L)
  mice <- summary[summary$size_bytes == 2, ]
  expect_lt(max(mice$bursts / mice$messages, mice$packets / mice$messages), 0.25)
  given <- file.path(dirname(campaign), "all.pcap")
  expect_equal(summary$packets, tcpdump_counts(given, campaign, TRUE))
  found <- findings_of(campaign)
  expect_equal(found$triggers$timeout_s$value / found$capture$timeout_s$value, 1, tolerance = 0.1)
  expect_equal(found$capture$timeout_s$value * 1e3, 43, tolerance = 0.2)
  expect_equal(found$triggers$buffer_bytes$value, found$capture$buffer_bytes$value, tolerance = 0.1)
  expect_equal(found$capture$buffer_bytes$value, 1448)
  expect_readable_traces(campaign, c("message", "packet"))
})

test_alone("a clock offset from a time namespace comes back within the stated bound", {
  folder <- scratch("testbed")
  bench <- "smpi-zoo-bench --only ping --budget 0.5 --ping-sizes 2 --no-capture -o campaign"
  succeed(testbed_script(character(), paste(
    "mpiexec.mpich -hosts node1,node2 -n 1", bench, ": -n 1 unshare --time --monotonic 1234", bench
  ), folder))
  campaign <- file.path(folder, "campaign")
  clock <- smpizoo::analyse_ping(smpizoo::read_campaign(campaign))$findings$clock
  expect_lt(abs(clock$offset_s - 1234), clock$bound_s)
  expect_lt(clock$bound_s, 0.02)
  expect_false(file.exists(file.path(campaign, "ping.pcap")))
})

test_alone("without the right or without TCP, a run says why in one line and goes on", {
  campaign <- scratch()
  words <- c("run", "--only", "ping", "--budget", 0.5, "--ping-sizes", "1,64KiB", "-o", campaign)
  shared <- succeed(smpi_zoo(words, "--ping-sleeps", "0,2.5"))
  expect_match(shared$stderr, "(?m)^ping: no packet capture: .*shared memory.*UCX_TLS", perl = TRUE)
  summary <- summary_of(campaign)
  expect_equal(summary$size_bytes, c(1, 1, 65536, 65536))
  expect_equal(summary$sleep_latencies, c(0, 2.5, 0, 2.5))
  expect_true(all(is.na(summary$packets)))
  expect_readable_traces(campaign, "message")
  expect_true(all(file.exists(file.path(campaign, c("ping-time-line.png", "report.html")))))

  denied <- succeed(on_testbed(character(), c(
    "mpiexec.mpich", "-hosts", "node1,node2", "-n", 2, "setpriv", "--inh-caps=-net_raw",
    "--ambient-caps=-net_raw", "--bounding-set=-net_raw", "smpi-zoo-bench", "--only", "ping",
    "--budget", 0.2, "-o", scratch()
  )))
  expect_match(denied$stderr, "ping: no packet capture: no right to listen on eth0; .*setcap")
})

test_that("in SimGrid, the planted overhead comes back and sleeps are exact", {
  campaign <- simulated_campaign(only = "ping", budget_s = 0.5)
  ping <- smpizoo::analyse_ping(smpizoo::read_campaign(campaign))
  expect_equal(ping$summary$bursts, ping$summary$messages)
  planted_ns <- 400 + ping$summary$size_bytes / 10
  expect_equal(1e9 * ping$summary$send_flush_s, planted_ns, tolerance = 0.02)
  expect_lt(max(abs(ping$summary$slept_s - ping$summary$sleep_s)), 3e-8)
})

test_that("wrong lists of sizes and sleeps are refused before any launch", {
  expect_refusal(smpi_zoo("measure", "--ping-sizes", "2,,3"), "--ping-sizes takes up to 16", 2L)
  expect_refusal(smpi_zoo("measure", "--ping-sleeps", "-1"), "--ping-sleeps takes up to 16", 2L)
  expect_refusal(smpi_zoo("measure", "--capture", "--no-capture"), "contradict", 2L)
})

test_that("the packet reader keeps its properties under AddressSanitizer", {
  source(file.path(ROOT, "analysis", "tests", "testthat", "helper-ping.R"), local = TRUE)
  packets <- data.frame(time_s = 1:12, from = 100 * 1:12, payload_bytes = 100)
  captures <- unlist(Map(
    write_planted_capture,
    format = c("pcap", "pcapng"), link = names(LINK_HEADERS)[c(1:5, 1)],
    big_endian = c(TRUE, FALSE, FALSE), MoreArgs = list(packets = packets)
  ))
  fuzz <- compile("fuzz_packets.c", "gcc", c(
    "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
    file.path(ROOT, "analysis", "src", c("packets.c", "frames.c")), "-lm"
  ))
  result <- run_program(c(fuzz, 1, 30000, captures))
  expect_identical(result$stderr, "")
  expect_match(result$stdout, "passed 30000 rounds on each of 6 files")
})
