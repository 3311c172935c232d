# A planted ping-pong, printed as each tool prints it.

TABLE_SIZES <- 2^(0:22)

table_time_us <- function(sizes) ifelse(sizes < 16384, 2 + sizes / 2000, 9 + sizes / 8000)

osu_lines <- function(title = "OSU MPI Latency Test v5.8", scale = 1, sizes = TABLE_SIZES,
                      header = "# Size          Latency (us)", after = "") {
  rows <- sprintf("%-10.0f%18.2f%s", sizes, scale * table_time_us(sizes), after)
  c(paste("#", title), header, rows)
}

imb_lines <- function(benchmark = "PingPong", scale = 1, sizes = TABLE_SIZES) {
  time_us <- scale * table_time_us(sizes)
  c(
    "#------------", paste("# Benchmarking", benchmark), "# #processes = 2", "#------------",
    "       #bytes #repetitions      t[usec]   Mbytes/sec",
    sprintf("%13.0f%13d%13.2f%13.2f", sizes, 1000, time_us, sizes / time_us), ""
  )
}

netpipe3_lines <- function(scale = 1, sizes = TABLE_SIZES) {
  time_s <- scale * table_time_us(sizes) / 1e6
  sprintf("%8.0f %f %12.8f", sizes, 8 * sizes / time_s / 2^20, time_s)
}

netpipe5_lines <- function(sizes = TABLE_SIZES, pairs = 1) {
  time_us <- table_time_us(sizes)
  rate <- pairs * 8 * sizes / time_us / 1000
  sprintf("%9.0f %9.3f %9.3f %9.3f %7.2f", sizes, rate, 0.9 * rate, 1.1 * rate, time_us)
}

netpipe_progress_lines <- function(sizes = TABLE_SIZES) {
  time_us <- table_time_us(sizes)
  row <- "%3d: %7.0f bytes %6d times --> %8.2f Mbps in %10.2f usec"
  c(
    "Now starting the main loop",
    sprintf(row, seq_along(sizes), sizes, 99, 8 * sizes / time_us, time_us)
  )
}

plain_lines <- function(header = "size (B),time (us)", row = "%.0f,%.3f", scale = 1,
                        sizes = TABLE_SIZES) {
  c(header, sprintf(row, sizes, scale * table_time_us(sizes)))
}

text_file <- function(lines, ending = "\n") {
  path <- tempfile()
  cat(paste(lines, collapse = "\n"), ending, file = path, sep = "")
  path
}

import_lines <- function(lines, ...) read_campaign(text_file(lines), import_options(...))

# The largest relative distance of a campaign's rows from the planted ping-pong.
table_misread <- function(campaign, scale = 1) {
  zoo <- campaign$zoo
  max(abs(zoo$duration_s / 2 * 1e6 / (scale * table_time_us(zoo$size_bytes)) - 1))
}

expect_planted_table <- function(campaign, rows = length(TABLE_SIZES), scale = 1) {
  expect_equal(nrow(campaign$zoo), rows)
  expect_lt(table_misread(campaign, scale), 0.005)
}

# Each supported form of table, as a function of the one-way times at TABLE_SIZES.
table_forms <- function(sizes = TABLE_SIZES) {
  form <- function(above, row, ...) c(above, sprintf(row, sizes, ...))
  list(
    osu = \(us) {
      form(c("# OSU MPI Latency Test v7.4", "# Size    Avg Latency(us)"), "%-9.0f %9.2f", us)
    },
    imb = \(us) {
      above <- c("# Benchmarking PingPong", "# #processes = 2", "  #bytes #repetitions   t[usec]")
      form(above, "%9.0f  1000 %9.2f", us)
    },
    netpipe_3 = \(us) form(NULL, "%8.0f %f %12.8f", 8e6 * sizes / us / 2^20, us / 1e6),
    netpipe_5 = \(us) form(NULL, "%1$9.0f %2$9.3f %2$9.3f %2$9.3f %3$7.2f", 8e-3 * sizes / us, us),
    perftest = \(us) {
      above <- c(
        "        Send Latency Test", " Mtu   : 4096[B]",
        " #bytes #iterations  t_min[usec]  t_avg[usec]  99% percentile[usec]"
      )
      form(above, " %-7.0f 1000   0.50 \t %.2f \t\t%.2f", us, 3 * us)
    },
    libfabric = \(us) {
      header <- "bytes   #sent   #ack     total       time     MB/sec    usec/xfer"
      form(header, "%-8.0f 10k   =10k   1.2m   %.2fs   %.2f   %.2f", us / 50, sizes / us, us)
    },
    skampi = \(us) {
      form("begin result \"Pingpong_Send_Recv\"", "count= %1$8.0f %1$8.0f %2$9.2f 0.1 80", 2 * us)
    },
    plain = \(us) form("size_bytes  time_us", "%.0f  %.4f", us),
    statistics = \(us) {
      header <- "bytes  iterations  min_time_s  median_time_s  avg_time_s  stddev_s"
      form(header, "%.0f  100  %e  %e  %e  1e-8", us / 2e6, us / 1.2e6, us / 1e6)
    },
    titled_round_trip = \(us) {
      form(c("# Round-trip times in microseconds", "bytes  time"), "%.0f  %.4f", 2 * us)
    },
    rated_round_trip = \(us) {
      form("bytes  time_us  Mbit/s", "%.0f  %.4f  %.4f", 2 * us, 8 * sizes / us)
    },
    labelled = \(us) {
      form(NULL, "Size (B): %8.0f  Time (s): %.9f  Rate (GB/s): %f", us / 1e6, sizes / us / 1e3)
    },
    sentences = \(us) form(NULL, "%.0f bytes took %.2f usec for the round trip", 2 * us),
    dated = \(us) paste("2024-03-05T11:02:00.123+01:00", form("bytes  time_us", "%.0f  %.4f", us))
  )
}
