# One known network as a table of every form: alone, saved in other ways, and mixed with another.

SEEDS <- seq_len(as.integer(Sys.getenv("SMPI_ZOO_PROPERTY_CASES", "1")))

random_network_us <- function() 10^runif(1, 0, 1.3) + TABLE_SIZES / 10^runif(1, 3, 4.2)

separated <- function(lines, separator) gsub("\\s+", separator, trimws(lines))

SAVED_AS <- list(
  commas = \(lines) separated(lines, ","),
  semicolons = \(lines) gsub("([0-9])[.]([0-9])", "\\1,\\2", separated(lines, ";")),
  tabs = \(lines) separated(lines, "\t"),
  upper_case = toupper,
  lower_case = tolower,
  empty_rows = \(lines) c(rbind(lines, "")),
  titled = \(lines) c("Our cluster, measured in March 2024", "", lines),
  windows = \(lines) paste0(c("\ufeff", character(length(lines) - 1)), lines, "\r")
)

test_that("every form gives the known model, however it was saved", {
  forms <- table_forms()
  for (seed in SEEDS) {
    set.seed(seed)
    for (name in names(forms)) {
      time_us <- random_network_us()
      clean <- import_lines(forms[[name]](time_us))
      fitted_us <- 1e6 * curve_time(fit_model(clean)$curves$pingpong, TABLE_SIZES)
      expect_lt(max(abs(fitted_us / time_us - 1)), 0.03, label = name)
      for (way in sample(names(SAVED_AS), min(3 * length(SEEDS), length(SAVED_AS)))) {
        saved <- tryCatch(import_lines(SAVED_AS[[way]](forms[[name]](time_us)))$zoo, error = format)
        expect_equal(saved, clean$zoo, label = paste(name, way))
      }
    }
  }
})

test_that("the readers of folders and of topologies give the same, however a file was saved", {
  calls <- function(call) sprintf("%s %.0f 0.5 %e", call, rep(TABLE_SIZES, each = 2), 1e-6)
  readers <- list(
    calibration = list(read = \(folder) read_campaign(folder)$zoo, files = list(
      a_PingPong.csv = calls(c("MPI_Send", "MPI_Recv")), a_Isend.csv = calls("MPI_Isend"),
      a_Recv.csv = calls("MPI_Recv")
    )),
    samples = list(
      read = \(folder) read_table(file.path(folder, "zoo.csv"), ZOO_COLUMNS),
      files = list(zoo.csv = c("operation size_bytes start_s duration_s", calls("send")))
    ),
    benchmarks = list(
      # A job is known by its first line, which moves as the other lines do.
      read = \(folder) {
        transform(read_benchmark_tables(folder), line = NULL, job = match(job, unique(job)))
      },
      files = list(
        imb = imb_lines("Alltoall"),
        osu = c("mpirun -np 8 osu_bcast", osu_lines("OSU MPI Broadcast Latency Test v7.4"))
      )
    ),
    topology = list(
      # The letter case of a name is its own.
      read = \(folder) lapply(read_slurm_topology(file.path(folder, "topology.conf")), tolower),
      files = list(topology.conf = c(
        "SwitchName=a Nodes=n[01-04,07],m1 LinkSpeed=100", "SwitchName=b Nodes=n[08-09]",
        "SwitchName=top Switches=a,b"
      ))
    )
  )
  for (name in names(readers)) {
    results <- lapply(c(clean = identity, SAVED_AS), function(save) {
      folder <- withr::local_tempdir()
      files <- readers[[name]]$files
      Map(writeLines, lapply(files, save), file.path(folder, names(files)))
      tryCatch(readers[[name]]$read(folder), error = conditionMessage)
    })
    expect_type(results$clean, "list")
    for (way in names(SAVED_AS)) {
      expect_equal(results[[way]], results$clean, label = paste(name, way))
    }
  }
})

test_that("a second network asks for a choice, after the first or between its rows", {
  forms <- table_forms()
  for (seed in SEEDS) {
    set.seed(seed)
    for (name in names(forms)) {
      time_us <- random_network_us()
      other_us <- time_us + sample(list(time_us[1], time_us - time_us[1]), 1)[[1]] * runif(1, 3, 20)
      one <- forms[[name]](time_us)
      other <- forms[[name]](other_us)
      expect_error(import_lines(c(one, other)), "Choose with --runs", label = name)
      chosen <- import_lines(c(other, one), runs = 2)
      expect_lt(max(abs(chosen$zoo$duration_s / 2 * 1e6 / time_us - 1)), 0.01, label = name)
      rows <- utils::tail(seq_along(one), length(TABLE_SIZES))
      interleaved <- c(one[-rows], rbind(one[rows], other[rows]))
      expect_error(import_lines(interleaved), "two populations.*Add a column", label = name)
    }
  }
})

# `values` of a further column tell two things apart. The rows are shuffled.
two_things <- function(column, values, factor, sizes = rep(TABLE_SIZES, 2)) {
  second <- seq_along(sizes) > length(sizes) / 2
  rows <- sprintf("%s,%.0f,%.3f", values[1 + second], sizes, table_time_us(sizes) * factor^second)
  c(paste0(column, ",bytes,time_us"), rows[1], sample(rows[-1]))
}

test_that("a column that splits the rows leads to a choice, even between close networks", {
  set.seed(1)
  for (values in list(c("ib0", "eth0"), 1:2, c("n1-n2", "n1-n3"))) {
    expect_error(import_lines(two_things("pair", values, 1.4)), "Choose with --runs")
    expect_planted_table(import_lines(two_things("pair", values, 1.4), runs = 1))
  }
  for (values in list(1:2, c("4.1", "5.0"))) {
    close <- import_lines(two_things("n_nodes", values, 1.1))
    expect_match(campaign_caveats(close)[1], "factor of 1.1: --runs")
  }
  random_sizes <- round(10^runif(600, 0, 6.5))
  expect_error(import_lines(two_things("host", 1:2, 1.5, random_sizes)), "Choose with --runs")
  expect_error(import_lines(two_things("host", c(1, 1), 4, random_sizes)), "two populations")
})

test_that("another operation or a crowd of ranks is left out, and said to be", {
  set.seed(1)
  others <- list(
    op = c("PingPong", "MPI_Allreduce"), test = c("latency", "bw"), what = c("ping-pong", "ring"),
    ranks = c(2, 48), pairs = c(1, 8)
  )
  for (column in names(others)) {
    campaign <- import_lines(two_things(column, others[[column]], 1.2))
    expect_planted_table(campaign)
    expect_match(import_notes(campaign), "Left out run 2", all = FALSE)
  }
})

test_that("columns that count or follow the size split nothing", {
  set.seed(1)
  repeated <- import_lines(two_things("iteration", 1:2, 1.1))
  expect_length(import_notes(repeated), 1)
  expect_length(campaign_caveats(repeated), 1)
  protocols <- rep(c("short", "eager", "rendezvous"), c(2, 12, 9))
  expect_planted_table(import_lines(paste0(c("protocol", protocols), ",", plain_lines())))
  summed <- c(paste0(c("host", rep("a", 23)), ",", plain_lines()), "Total,8388607,1100.5")
  expect_warning(expect_planted_table(import_lines(summed)), "left out line 25")
})

test_that("an option outranks a title, and a rate that fits no reading is a doubt", {
  time_us <- table_time_us(TABLE_SIZES)
  titled <- table_forms()$titled_round_trip(time_us)
  expect_planted_table(import_lines(titled, one_way = TRUE), scale = 2)
  expect_match(campaign_caveats(import_lines(titled))[1], "as round trips, since a title")
  expect_length(campaign_caveats(import_lines(titled, round_trip = TRUE)), 1)
  for (title in c("# 1000 round trips for each size", "# Latency is half the round trip")) {
    expect_planted_table(import_lines(c(title, plain_lines())))
  }
  rated <- function(factor) {
    paste0(plain_lines(), ",", c("MB/s", factor * TABLE_SIZES / time_us))
  }
  expect_length(campaign_caveats(import_lines(rated(1))), 1)
  expect_match(campaign_caveats(import_lines(rated(8)))[1], "rate column is 8 times")
  expect_match(campaign_caveats(import_lines(rated(2), one_way = TRUE))[1], "is 2 times")
})

test_that("the tools' other tests are refused, though their tables look alike", {
  forms <- lapply(table_forms(), function(form) form(table_time_us(TABLE_SIZES)))
  expect_error(import_lines(sub("Send", "RDMA_Read", forms$perftest)), "request and the data")
  expect_error(import_lines(sub("Pingpong_Send_Recv", "MPI_Bcast", forms$skampi)), "collective")
  fabtests <- function(messages) {
    header <- "bytes   iters   total       time     MB/sec    usec/xfer"
    row <- "%-8.0f 1k  %.0fk  0.1s  9.99  %.2f"
    c(header, sprintf(row, TABLE_SIZES, messages * TABLE_SIZES, table_time_us(TABLE_SIZES)))
  }
  expect_error(import_lines(fabtests(1)), "streams many messages")
  expect_planted_table(import_lines(fabtests(2)))
})

test_that("rows are read as programs print them", {
  time_us <- table_time_us(TABLE_SIZES)
  printed <- function(header, row, ...) c(header, sprintf(row, TABLE_SIZES, time_us, ...))
  tables <- list(
    printed(NULL, "{\"rank\": 0, \"size\": %.0f, \"latency_us\": %.3f}"),
    printed(NULL, "rank=1 bytes=%.0f time=%.3fus"),
    printed(NULL, "%.0f bytes: 1.00 us min, %.2f us avg"),
    printed("host library op size time_us", "a mpich pingpong %.0f %.2f"),
    printed("size,tmin(us),tavg(us),tmax(us)", "%.0f,1,%.2f,900"),
    printed("size,total time (s),time per message (us)", "%.0f,0.5,%.2f"),
    printed("\"size\" \"time_us\"", "\"%3$d\" %1$.0f %2$.2f", seq_along(time_us)),
    printed("# Size [B]  Samples | Mean [s] \u00b1 StdDev [s]", "%9.0f  100 | %.3fe-6 \u00b1 1e-8")
  )
  for (lines in tables) expect_planted_table(import_lines(lines))
})

test_that("a log's labels and dates are skipped", {
  labels <- c(
    "Mar  5 11:02:00 node1 job[42]: ", "2024-03-05 11:02:00,123 - INFO - ", "11:02:00 ",
    "[1709636520.5] [0] ", "1709636520.500 ", "node01: ", "Tue Mar  5 11:02:00 CET 2024: "
  )
  for (label in labels) expect_planted_table(import_lines(paste0(label, osu_lines())))
})

test_that("compressed text is read, and refused if it is damaged or unpacks beyond the limit", {
  packed <- function(lines) {
    path <- tempfile()
    connection <- gzfile(path, "w", compression = 1)
    writeLines(lines, connection)
    close(connection)
    path
  }
  path <- packed(osu_lines())
  expect_planted_table(read_campaign(path))
  bytes <- readBin(path, "raw", 1e4)
  writeBin(replace(bytes, length(bytes) - 6, !bytes[length(bytes) - 6]), path)
  expect_error(read_campaign(path), "damaged or cut compressed")
  expect_error(read_campaign(packed(rep(strrep(" ", 1e6), 33))), "limit of 32 MB")
})
