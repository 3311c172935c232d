CAMPAIGN <- planted_ping(rounds = 1)
PACKETS <- attr(CAMPAIGN, "packets")

analyse_with <- function(packets, ...) analyse_ping(CAMPAIGN, write_planted_capture(packets, ...))

CLEAN <- analyse_with(PACKETS)
COUNTS <- c("messages", "packets", "packet_bursts", "frames", "retransmissions")

test_that("the packets give the planted counts, delays, timer and buffer", {
  series <- CAMPAIGN[["ping-series"]]
  grid <- series[series$kind == "grid", ]
  grid <- grid[order(grid$size_bytes, grid$sleep_latencies), ]
  expect_equal(CLEAN$summary$packets, tabulate(PACKETS$series)[grid$series])
  large <- CLEAN$summary[CLEAN$summary$size_bytes == 2000, ]
  expect_equal(large$wire_bytes / large$messages, rep(2020 + 2 * 54, 3))
  expect_equal(large$call_to_packet_s, rep(8e-7, 3), tolerance = 0.01)
  capture <- CLEAN$findings$capture
  expect_equal(capture$timeout_s$value, 0.02, tolerance = 0.01)
  expect_equal(capture$buffer_bytes$value, 3000, tolerance = 0.03)
  expect_identical(capture$agreement$value, 1)
})

test_that("a window of the time line holds the packets of its own messages only", {
  links <- time_line_window(CLEAN$samples, which(CLEAN$summary$size_bytes == 2000)[1])$links
  expect_identical(sum(links$type == "packet"), sum(links$type == "message"))
})

test_that("every format, byte order, link type and wrap-around gives the same counts", {
  set.seed(2)
  for (link in names(LINK_HEADERS)) {
    for (format in c("pcap", "pcapng")) {
      found <- analyse_with(
        PACKETS,
        origin = 2^32 - sample(max(PACKETS$from), 1), format = format, link = link,
        big_endian = stats::runif(1) < 0.5, digits = sample(c(6, 9), 1)
      )
      expect_equal(found$summary[COUNTS], CLEAN$summary[COUNTS])
      expect_true(found$findings$capture$is_same_clock)
    }
  }
})

test_that("series that lie gigabytes apart in the stream are found", {
  campaign <- CAMPAIGN
  laps <- 2^32 * (1:25 %/% 5) - 1e5 * (1:25 %/% 5)
  columns <- c("stream_from_bytes", "stream_to_bytes")
  campaign[["ping-series"]][columns] <- campaign[["ping-series"]][columns] + laps
  packets <- PACKETS
  packets$from <- packets$from + laps[packets$series]
  found <- analyse_ping(campaign, write_planted_capture(packets))
  expect_equal(found$summary[COUNTS], CLEAN$summary[COUNTS])
})

test_that("segmentation offload changes the packets, and not the wire", {
  framed <- analyse_with(cut_into_frames(PACKETS))$summary
  expect_equal(framed$packets, CLEAN$summary$frames)
  expect_equal(framed$wire_bytes, CLEAN$summary$wire_bytes)
  expect_gt(sum(framed$packets), sum(CLEAN$summary$packets))
})

test_that("retransmissions are counted and move no message, and echoes are not counted", {
  again <- PACKETS[seq(1, nrow(PACKETS), 7), ]
  again$time_s <- again$time_s + 3e-4
  found <- analyse_with(rbind(PACKETS, again))
  expect_identical(found$findings$capture$retransmissions, nrow(again))
  expect_equal(found$summary$packets - found$summary$retransmissions, CLEAN$summary$packets)
  expect_equal(found$summary$call_to_packet_s, CLEAN$summary$call_to_packet_s)
  numbered <- data.frame(PACKETS, identifier = seq_len(nrow(PACKETS)))
  expect_equal(analyse_with(rbind(numbered, numbered))$summary, CLEAN$summary)
})

test_that("a capture on another clock gives the same counts, and no delays", {
  for (shift_s in c(-3600, -1e-4, 3e-4, 7)) {
    packets <- PACKETS
    packets$time_s <- packets$time_s + shift_s
    found <- analyse_with(packets)
    expect_equal(found$summary[COUNTS], CLEAN$summary[COUNTS])
    expect_true(all(is.na(found$summary$call_to_packet_s)))
  }
})

test_that("a series that lost a packet is left out of the counts", {
  series <- CAMPAIGN[["ping-series"]]
  spoiled <- with(series, series[kind == "grid" & size_bytes == 2000 & sleep_latencies == 0])
  found <- analyse_with(PACKETS[-which(PACKETS$series == spoiled)[9], ])
  expect_identical(found$findings$capture$series, 24L)
  expect_equal(found$summary$packets, replace(CLEAN$summary$packets, 7, NA))
})

test_that("a cut, garbled or foreign capture gets a message that names the cause", {
  for (format in c("pcap", "pcapng")) {
    path <- write_planted_capture(PACKETS, format = format)
    whole <- readBin(path, "raw", file.size(path))
    analyse_bytes <- function(bytes) {
      writeBin(bytes, path)
      analyse_ping(CAMPAIGN, path)
    }
    expect_warning(found <- analyse_bytes(utils::head(whole, -9)), "is cut: after \\d+ packets")
    expect_identical(found$findings$capture$series, 24L)
    garbled <- replace(whole, length(whole) %/% 2 + 1:200, as.raw(255))
    expect_warning(analyse_bytes(garbled), "is garbled: after \\d+ packets")
    expect_error(analyse_bytes(whole[1:10]), "is cut: after 0 packets")
  }
  expect_error(analyse_bytes(charToRaw("12:00:00 IP a > b")), "no pcap or pcapng file")
  expect_error(analyse_bytes(as.raw(c(31, 139, 8, 0))), "is compressed")
  expect_error(analyse_bytes(raw()), "is empty")
  other <- attr(planted_ping(envelope_bytes = 31, rounds = 1, seed = 5), "packets")
  expect_error(analyse_with(other), "is it from another run")
})

test_that("a damaged capture in the campaign costs a warning, and not the answers", {
  campaign <- CAMPAIGN
  campaign$path <- tempfile()
  dir.create(campaign$path)
  writeLines("nothing of the kind", file.path(campaign$path, "ping.pcap"))
  expect_warning(found <- analyse_ping(campaign), "goes on from the timings alone")
  expect_equal(found$summary$bursts, CLEAN$summary$bursts)
})

test_that("handshakes and retransmissions are found in the window of their sample", {
  packet <- function(time_s, is_outbound, sequence, payload_bytes) {
    data.frame(time_s, is_outbound, sequence, payload_bytes, source_port = is_outbound, frames = 1)
  }
  packets <- rbind(
    packet(1.1, 1, 2^32 - 600, 500), packet(1.2, 0, 0, 500),
    packet(2.1, 1, 2^32 - 100, 40), packet(2.2, 0, 500, 40), packet(2.3, 1, 2^32 - 60, 9000),
    packet(2.4, 1, 2^32 - 60, 1000), packet(2.5, 0, 540, 9000), packet(3.1, 1, 8940, 10)
  )
  packets$destination_port <- 0
  packets$is_retransmission <- mark_retransmissions(packets)
  windows <- data.frame(
    experiment = "zoo", traffic = "pingpong", size_bytes = c(490, 8990, 700), start_s = 1:3,
    duration_s = 0.9
  )
  counted <- count_in_windows(windows, packets)
  expect_identical(counted$has_handshake, c(FALSE, TRUE, NA))
  expect_equal(counted$retransmissions, c(0, 1, 0))
  expect_equal(handshake_edge(counted), list(none_to_bytes = 490, from_bytes = 8990))
})
