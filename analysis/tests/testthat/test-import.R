notes_of <- function(campaign) paste(import_notes(campaign), collapse = " ")

test_that("each tool's output gives the planted times", {
  sizes <- TABLE_SIZES
  time_us <- table_time_us(sizes)
  outputs <- list(
    osu_2 = osu_lines("OSU MPI Latency Test (Version 2.2)", header = "# Size\t\tLatency (us) "),
    osu_7 = osu_lines(header = c("# Size          Latency (us)", "# Datatype: MPI_CHAR.")),
    osu_tails = osu_lines(
      header = "# Size  Avg Latency(us)  P50 Tail Lat(us)  P99 Tail Lat(us)", after = "  7.00  9.00"
    ),
    osu_labelled = paste("0:", osu_lines()),
    osu_tagged = paste0("[1,0]<stdout>:", osu_lines()),
    osu_mailed = paste(">", osu_lines()),
    osu_spreadsheet = chartr(".", ",", gsub("  +", ";", osu_lines())),
    osu_csv = gsub("  +", ",", osu_lines()),
    imb = imb_lines(),
    imb_any_source = imb_lines("PingPongAnySource"),
    imb_groups = c(
      "# Benchmarking Multi-PingPong",
      "Group #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]",
      sprintf("0 %.0f 10 %.2f %.2f %.2f", sizes, time_us / 2, time_us * 2, time_us)
    ),
    netpipe_3 = netpipe3_lines(),
    netpipe_5 = netpipe5_lines(),
    netpipe_5_pairs = netpipe5_lines(pairs = 4),
    netpipe_3_terminal = netpipe_progress_lines(),
    netpipe_5_terminal = sprintf(
      "%3d: \033[36m%7.3f KB\033[0m 9 times -->  1.000 Gbps  in  %9.6f msecs", 1:23, sizes / 1000,
      time_us / 1000
    )
  )
  for (name in names(outputs)) {
    campaign <- import_lines(outputs[[name]])
    expect_identical(campaign$zoo$size_bytes, sizes, label = name)
    expect_lt(table_misread(campaign), 0.005, label = name)
  }
})

test_that("plain tables are read as people write them", {
  sizes <- TABLE_SIZES
  time_us <- table_time_us(sizes)
  grouped <- function(value, digits, big, mark) {
    formatC(value, digits, format = "f", width = 1, big.mark = big, decimal.mark = mark)
  }
  tables <- list(
    csv = plain_lines(),
    seconds = plain_lines("size_bytes,time_s", "%.0f,%.6e", 1e-6),
    round_trip = plain_lines("Bytes;RTT [ms]", "%.0f;%.6f", 2e-3),
    spaces = plain_lines("# Message Size Avg Latency (usec)", "%.0f %.2f"),
    tabs = plain_lines(c("Our cluster, 2 nodes", "", "msgSize\tlatency_ns"), "%.0f\t%.0f", 1e3),
    micro_sign = plain_lines("size,time (\u00b5s)"),
    units_row = plain_lines(c("size,time", "B,us")),
    markdown = plain_lines(c("| Size | Latency (us) |", "|---|---|"), "| %.0f | %.2f |"),
    reversed = c("t [us], bytes", sprintf("%.2f, %.0f", rev(time_us), rev(sizes))),
    kibibytes = c("size (KiB),time (us)", sprintf("%.10g,%.2f", sizes / 1024, time_us)),
    cell_units = c("size time", sprintf("%.10gK %.6f ms", sizes / 1024, time_us / 1000)),
    statistics = c(
      "host,ranks,size,min (us),mean (us),max (us),MB/s",
      sprintf("a-1,2,%.0f,1,%.2f,900,%.2f", sizes, time_us, sizes / time_us)
    ),
    thousands = c("size,time (ns)", sprintf(
      "\"%s\",\"%s\"", grouped(sizes, 0, ",", "."), grouped(time_us * 1000, 0, ",", ".")
    )),
    european = c("size;time (ns)", paste(
      grouped(sizes, 0, ".", ","), grouped(time_us * 1000, 1, ".", ","),
      sep = ";"
    )),
    beside_a_rate_table = c(plain_lines(), "", plain_lines("size (B),bandwidth (MB/s)"))
  )
  for (name in names(tables)) {
    campaign <- import_lines(tables[[name]])
    expect_identical(sort(campaign$zoo$size_bytes), sizes, label = name)
    expect_lt(table_misread(campaign), 0.005, label = name)
  }
})

test_that("options say what a plain table does not", {
  expect_planted_table(import_lines(plain_lines(NULL), time_unit = "us"))
  round_trips <- plain_lines("a b c", "7 %.0f %.6f", 2e-3)
  expect_error(import_lines(round_trips, time_unit = "ms"), "--columns")
  expect_planted_table(import_lines(round_trips, "ms", round_trip = TRUE, columns = c("2", "c")))
})

test_that("a missing, contradicted or impossible unit never passes in silence", {
  expect_error(import_lines(plain_lines("size,time")), "does not give the unit.*--time-unit")
  expect_error(import_lines(plain_lines(), time_unit = "ms"), "says ms, but the column .* says us")
  expect_error(import_lines(osu_lines(), time_unit = "ms"), "--time-unit does not apply")
  expect_error(import_lines(osu_lines(), round_trip = TRUE), "--round-trip does not apply")
  expect_planted_table(import_lines(osu_lines(), time_unit = "us"))
  expect_error(import_lines(plain_lines("size,time (s)")), "A unit is wrong")
  expect_error(import_lines(plain_lines("size,time (ns)")), "A unit is wrong")
  expect_error(import_lines(plain_lines("size (kB),time (us)")), "size's unit")
  expect_error(import_lines(plain_lines("size (doubles),time (us)")), "must hold bytes")
  expect_match(campaign_caveats(import_lines(plain_lines("size,time (ms)")))[1], "check the units")
  time_us <- table_time_us(TABLE_SIZES)
  rated <- c("size,time (ms),MB/s", paste(TABLE_SIZES, time_us, TABLE_SIZES / time_us, sep = ","))
  expect_error(import_lines(rated), "a unit is wrong")
  expect_error(
    import_lines(plain_lines("size;time (us)", "%.0f;1,%03.0f", sizes = 2^(0:9))), "comma"
  )
})

test_that("what is no ping-pong is refused with the reason", {
  refused <- list(
    "streams many messages" = osu_lines("OSU MPI Bandwidth Test v7.1"),
    "collective" = osu_lines("OSU MPI Allreduce Latency Test v5.8"),
    "another call" = osu_lines("OSU MPI_Put Latency Test v5.8"),
    "IMB PingPing .* exchange" = imb_lines("PingPing"),
    "streamed" = c("Streaming in one direction only.", netpipe_progress_lines()),
    "both directions" = netpipe3_lines(sizes = 2 * c(outer(c(-3, 0, 3), 2^(4:20), `+`))),
    "has the rate" = plain_lines("size,bandwidth (MB/s)"),
    "speaks of allreduce" = plain_lines(c("MPI_Allreduce, 64 ranks", "size,time (us)")),
    "level off" = c(
      "size,time (us)", paste0(TABLE_SIZES, ",", TABLE_SIZES / table_time_us(TABLE_SIZES))
    ),
    "too short" = osu_lines(sizes = 2^(0:8)),
    "no table of sizes and times" = c("Dear all,", "the run is attached.")
  )
  for (reason in names(refused)) {
    expect_error(import_lines(refused[[reason]]), reason, class = "smpizoo_error")
  }
})

test_that("a job's log gives its ping-pongs, and says what it left", {
  log <- c(
    "2 nodes", osu_lines("OSU MPI Bandwidth Test v5.8", 50), osu_lines(scale = 0.9), "12 34",
    imb_lines("Bcast", 5), imb_lines(scale = 1.1), osu_lines(), "2024 7.5", osu_lines(scale = 0.1)
  )
  campaign <- import_lines(log)
  expect_equal(nrow(campaign$zoo), 3 * 23)
  pooled <- observations(campaign, "pingpong", held_out = FALSE)
  expect_equal(pooled$time_s * 1e6, table_time_us(TABLE_SIZES), tolerance = 0.001)
  expect_match(notes_of(campaign), "Pooled these 3 runs")
  expect_match(notes_of(campaign), "Left out run 1 .*Bandwidth.*IMB Bcast.*run 6 .*factor of two")
})

test_that("runs of different networks are pooled only on request", {
  both <- c(osu_lines(), osu_lines(scale = 10))
  expect_error(import_lines(both), "run 1 .*2 us at 1 B.*run 2 .*20 us at 1 B.*--runs")
  expect_planted_table(import_lines(both, runs = 2), scale = 10)
  expect_error(import_lines(both, runs = 3), "holds 2 runs", class = "smpizoo_usage_error")
  expect_error(import_lines(c(netpipe3_lines(), netpipe3_lines(10))), "--runs")
  interleaved <- c(rbind(plain_lines(NULL, "ib,%.0f,%.2f"), plain_lines(NULL, "tcp,%.0f,%.2f", 10)))
  expect_error(import_lines(c("network,size,time (us)", interleaved)), "table ib.*table tcp")
})

test_that("damaged rows are left out with their line", {
  imb <- imb_lines()
  imb[28] <- "      4194304 time-out.; Time limit (secs_per_sample * msg_sizes_list_len) is over"
  expect_warning(expect_planted_table(import_lines(imb), 22), "left out line 28")
  checked <- osu_lines(after = "   Pass")
  checked[9] <- sub("Pass", "Fail", checked[9])
  expect_warning(expect_planted_table(import_lines(checked), 22), "left out line 9")
  cut <- text_file(sub("533.29$", "53", osu_lines()), ending = "")
  expect_warning(expect_planted_table(read_campaign(cut), 22), "left out line 25")
  expect_planted_table(import_lines(append(osu_lines(), "3 warnings from rank 1", 10)))
})

test_that("input beyond the limits is refused", {
  path <- text_file(osu_lines())
  connection <- file(path, "r+b")
  seek(connection, LARGEST_TEXT_BYTES, rw = "write")
  writeBin(as.raw(10), connection)
  close(connection)
  expect_error(read_campaign(path), "limit of 32 MB")
  expect_error(import_lines(rep(osu_lines(sizes = 1), MOST_RUNS + 1)), "limit of 2000 runs")
})

test_that("a table's model is right between its rows, and assumes no overhead", {
  model <- fit_model(import_lines(osu_lines()))
  sizes <- c(3, 700, 5000, 30000, 3e6, 1e8)
  expect_equal(curve_time(model$curves$pingpong, sizes) * 1e6 / table_time_us(sizes), rep(1, 6),
    tolerance = 0.005
  )
  expect_identical(model$thresholds$source, "assumed")
  expect_equal(curve_time(model$curves$send, c(1, 65535)), c(0, 0))
  expect_match(caveats(model), "overheads, thresholds or sharing", all = FALSE)
})

test_that("a cold first row does not bend the model", {
  lines <- osu_lines()
  lines[3] <- "1    19.00"
  expect_warning(model <- fit_model(import_lines(lines)), "row of 1 B")
  expect_equal(curve_time(model$curves$pingpong, 1) * 1e6, 2, tolerance = 0.01)
})

test_that("a plain table of raw samples keeps some for validation", {
  set.seed(1)
  sizes <- round(10^runif(3000, 0, 6.5))
  campaign <- import_lines(plain_lines(scale = exp(rnorm(3000, 0, 0.05)), sizes = sizes))
  expect_equal(nrow(observations(campaign, "pingpong", held_out = TRUE)), 600)
  time_s <- curve_time(fit_model(campaign)$curves$pingpong, c(10, 1e6))
  expect_equal(time_s * 1e6 / table_time_us(c(10, 1e6)), c(1, 1), tolerance = 0.02)
})

test_that("an empty message that is far quicker keeps its time", {
  model <- fit_model(import_lines(append(osu_lines(), "0    0.40", 2)))
  expect_equal(curve_time(model$curves$pingpong, 0:1) * 1e6, c(0.4, 2), tolerance = 0.01)
  expect_no_error(export_platform(model, tempfile()))
})
