SIZES <- 2^(0:9)

imb_section <- function(title, layout, header, rows) {
  c("#-----", paste("# Benchmarking", title), layout, "#-----", header, rows, "")
}

SPREAD_HEADER <- "#bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]"

spread_rows <- function(slowest_us) sprintf("%9.0f 1000 1.00 %9.2f 1.50", SIZES, slowest_us)

read_folder <- function(...) {
  folder <- withr::local_tempdir()
  files <- list(...)
  for (name in names(files)) writeLines(files[[name]], file.path(folder, name))
  expect_true(holds_benchmark_tables(folder))
  read_benchmark_tables(folder)
}

layouts_of <- function(rows) {
  first <- rows[!duplicated(rows[c("file", "line")]), ]
  paste(first$benchmark, first$ranks, first$groups, first$pairs, first$job_ranks, first$slowest)
}

test_that("IMB's tables give their own ranks and the slowest rank's time", {
  two_groups <- c("# ( 2 groups of 2 processes each running simultaneous )", "# Group  0:  0  1")
  rows <- read_folder("on-64-nodes.out" = c(
    imb_section(
      "PingPong", c("# #processes = 2", "# ( 46 additional processes waiting in MPI_Barrier)"),
      "#bytes #repetitions t[usec] Mbytes/sec", sprintf("%.0f 1000 2.00 9.99", SIZES)
    ),
    imb_section("Multi-PingPong", two_groups, paste("Group", SPREAD_HEADER), c(
      rbind(paste(0, spread_rows(2.5)), "", paste(1, spread_rows(3)), "")
    )),
    imb_section("Exchange", "# #processes = 48", SPREAD_HEADER, spread_rows(4)),
    imb_section("Alltoall", "# #processes = 24", SPREAD_HEADER, c(
      spread_rows(5), "1024 time-out.; Time limit (secs_per_sample * msg_sizes_list_len) is over",
      "2048 out-of-mem.; needed X=   1.505 GB; use flag \"-mem X\" or MAX_MEM_USAGE>=X"
    )),
    imb_section("Barrier", "# #processes = 48", sub("#bytes", "", SPREAD_HEADER), "9 1.0 6.0 2.0"),
    imb_section("Reduce_local", "# #processes = 48", SPREAD_HEADER, spread_rows(7))
  ), notes.txt = "Run on Monday", empty.err = character())
  expect_identical(layouts_of(rows), c(
    "pingpong 2 1 1 48 FALSE", "pingpong 2 2 2 4 TRUE", "exchange 48 1 NA 48 TRUE",
    "alltoall 24 1 NA 24 TRUE", "barrier 48 1 NA 48 TRUE"
  ))
  expect_equal(rows$time_s * 1e6, c(rep(2:5, each = 10), 6))
  expect_identical(rows$size_bytes, c(rep(SIZES, 4), 0))
  expect_match(say_findings(attr(rows, "findings")), "Reduce_local in on-64-nodes.out$")
})

test_that("OSU's rates become times, and its ranks come from the log or stay unknown", {
  osu <- function(title, header, rows) c(paste("# OSU MPI", title, "Test v7.4"), header, rows)
  latency <- function(title, time_us) {
    osu(title, "# Size       Avg Latency(us)", sprintf("%-9.0f %9.2f", SIZES, time_us))
  }
  rate <- function(title, rate) {
    osu(title, "# Size      Bandwidth (MB/s)", sprintf("%-9.0f %9.4f", SIZES, rate))
  }
  rows <- read_folder(job.out = c(
    latency("Latency", 1), rate("Bandwidth", SIZES / 2),
    rate("Bi-Directional Bandwidth", SIZES / 1.5),
    osu(
      "Multiple Bandwidth / Message Rate",
      c("# [ pairs: 8 ] [ window size: 32 ]", "# Size      MB/s     Messages/s"),
      sprintf("%-9.0f %9.2f %12.2f", SIZES, 2 * SIZES, 2e6)
    ),
    "+ mpirun -np 16 ./osu_multi_lat", latency("Multi Latency", 5),
    "srun -N 4 --ntasks-per-node=8 osu_alltoall -f", osu(
      "All-to-All Personalized Exchange Latency",
      "# Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations",
      sprintf("%-9.0f 2.00 1.00 6.00 1000", SIZES)
    ),
    latency("Broadcast Latency", 7),
    "# ranks: 12", osu("Barrier Latency", "# Avg Latency(us)", " 8.00")
  ))
  expect_identical(layouts_of(rows), c(
    "pingpong 2 1 1 2 TRUE", "bw 2 1 1 2 FALSE", "bibw 2 1 1 2 FALSE", "bw 16 1 8 16 FALSE",
    "pingpong 16 1 8 16 FALSE", "alltoall 32 1 NA 32 TRUE", "bcast NA 1 NA NA FALSE",
    "barrier 12 1 NA 12 FALSE"
  ))
  expect_equal(rows$time_s * 1e6, c(rep(1:7, each = 10), 8), tolerance = 1e-4)
  expect_identical(unique(rows$window), c(NA, 64, 32))
})
