# Tables shaped after files that people have published. Each holds a network of 2 us and 10 GB/s,
# unless a test says otherwise.

untidy_model <- function(name, ...) {
  smpizoo::fit_model(smpizoo::read_campaign(untidy(name), smpizoo::import_options(...)))
}

expect_network <- function(model, latency_s, bytes_per_s, label) {
  sizes <- c(64, 4096, 65536, 2^20)
  time_s <- smpizoo:::curve_time(model$curves$pingpong, sizes)
  expect_lt(max(abs(time_s / (latency_s + sizes / bytes_per_s) - 1)), 0.02, label = label)
}

test_that("ordinary files of other tools give their network", {
  names <- c(
    "round_trip_in_title.txt", "lab_pingpong.csv", "ib_write_lat.out", "osu_timestamped.out",
    "labelled_rows.out", "fi_pingpong.out", "skampi.sko", "osu.out.gz"
  )
  for (name in names) expect_network(untidy_model(name), 2e-6, 1e10, name)
  expect_network(untidy_model("ib_write_lat.out", columns = c(1, 6)), 2e-6, 1e10, "--columns")
})

test_that("two pairs of nodes ask for --runs, which gives each", {
  expect_error(untidy_model("nodes_interleaved.csv"), "nodes 1.*nodes 2.*Choose with --runs")
  expect_network(untidy_model("nodes_interleaved.csv", runs = 1), 2e-6, 1e10, "run 1")
  expect_network(untidy_model("nodes_interleaved.csv", runs = 2), 3e-5, 1e9, "run 2")
})

test_that("among several operations, the ping-pong serves once its times are explained", {
  path <- untidy("mixed_operations.csv")
  expect_refusal(smpi_zoo("fit", path, "-o", scratch()), "--round-trip or --one-way")
  expect_network(untidy_model("mixed_operations.csv", round_trip = TRUE), 3e-5, 1e9, "round trips")
  folder <- scratch()
  fit <- succeed(smpi_zoo("fit", path, "--one-way", "-o", folder))
  expect_match(fit$stdout, "speaks\\s+of\\s+send")
  expect_network(smpizoo::read_model(folder), 6e-5, 5e8, "one way")
})

test_that("many pairs at once are a warning, and a collective is refused", {
  caveats <- smpizoo::caveats(untidy_model("imb_p2p_48.out"))
  expect_match(caveats, "24 pairs ran at once", all = FALSE)
  expect_error(untidy_model("lab_allreduce.csv"), "no ping-pong: .*name speaks of allreduce")
})

test_that("a Wtime file with a row for each call gives the time of a call", {
  calls <- smpizoo:::fit_calls(smpizoo::read_campaign(untidy("wtime_per_call")))
  expect_equal(calls$wtime_s * 1e9, 400)
})

test_that("ReproMPI's Send_Recv is a round trip, with options or without", {
  name <- "reprompi_pingpong.out"
  columns <- c("msize_bytes", "runtime_sec")
  expect_network(untidy_model(name, columns = columns, round_trip = TRUE), 3e-6, 5e9, "options")
  expect_network(untidy_model(name), 3e-6, 5e9, "no option")
  expect_error(untidy_model(name, one_way = TRUE), "--one-way contradicts .*ReproMPI")
})

fitted_tables <- function(folder, per_node) {
  succeed(smpi_zoo("fit", folder, "--table-ranks-per-node", per_node, "-o", campaign <- scratch()))
  campaign
}

expect_simulated_us <- local({
  program <- NULL
  function(campaign, operation, size_bytes, nodes, per_node, wanted_us) {
    if (is.null(program)) program <<- compile("one_collective.c", "smpicc")
    result <- succeed(smpi_zoo(
      "simulate", campaign, "--nodes", nodes, "--ranks-per-node", per_node,
      "--cfg=smpi/simulate-computation:no", "--", program, operation, size_bytes
    ))
    expect_equal(1e6 * as.numeric(result$stdout) / wanted_us, 1, tolerance = 0.1)
  }
})

# A copy of a folder, with `pattern` replaced in its files.
rewritten <- function(name, pattern, replacement) {
  folder <- copy_of(untidy(name))
  for (file in list.files(folder, full.names = TRUE)) {
    writeLines(sub(pattern, replacement, readLines(file)), file)
  }
  folder
}

table_campaign <- function(folder, per_node) {
  smpizoo::read_campaign(folder, smpizoo::import_options(table_ranks_per_node = per_node))
}

test_that("IMB's version tells whether a reduce-scatter's size is a block or the total", {
  name <- "imb2021_reduce_scatter"
  expect_simulated_us(fitted_tables(untidy(name), 1), "reduce_scatter", 65536, 8, 1, 106)
  largest_block <- function(version) {
    rows <- table_campaign(rewritten(name, "2021.7", version), 1)$fullnode
    max(rows$size_bytes[rows$operation == "reduce_scatter" & rows$nodes == 8])
  }
  blocks <- vapply(c("2019 Update 1", "2019", "2018 Update 1", "4.1"), largest_block, 1)
  expect_equal(unname(largest_block("2021.7") / blocks), c(1, 8, 8, 8))
  unknown <- table_campaign(rewritten(name, ".*2021.7.*", ""), 1)
  expect_false("reduce_scatter" %in% unknown$fullnode$operation)
  expect_match(smpizoo::caveats(unknown), "IMB's version tells", all = FALSE)
})

test_that("where a job's ping-pong crossed the network, its other tables did too", {
  campaign <- fitted_tables(untidy("imb_inside_and_across"), 2)
  expect_simulated_us(campaign, "allreduce", 8, 1, 2, 1.2)
  expect_simulated_us(campaign, "allreduce", 8, 2, 1, 60)
})

test_that("a job's own command says where its ranks were", {
  for (name in c("osu_two_node_latency", "osu_one_per_node")) {
    campaign <- fitted_tables(untidy(name), 8)
    expect_network(smpizoo::read_model(campaign), 2e-6, 1e10, name)
  }
  expect_simulated_us(campaign, "allreduce", 65536, 8, 1, 38.8)
  wanted <- table_campaign(untidy(name), 8)$fullnode
  expect_identical(table_campaign(untidy(name), 1)$fullnode, wanted)
  for (line in c("mpirun -np 8 -ppn 1", "aprun -n 8 -N 1", "mpirun -n 8 --map-by ppr:1:node")) {
    folder <- rewritten(name, "srun -N 8 --ntasks-per-node 1", line)
    expect_identical(table_campaign(folder, 8)$fullnode, wanted, label = line)
  }
  unplaced <- rewritten(name, ".*srun.*osu_latency", "")
  expect_error(table_campaign(unplaced, 1), "ping-pongs of latency_.* times apart. Put each")
})

test_that("an empty leaf, and a link speed of 0, leave the other switches as they are", {
  for (name in c("empty_leaf.conf", "empty_leaf_scontrol.txt", "link_speed_zero.conf")) {
    hosts <- smpizoo:::switch_tree(smpizoo:::read_slurm_topology(untidy(name)))$hosts
    expect_identical(hosts$name, sprintf("w%02d", 1:8))
    expect_identical(as.vector(table(hosts$leaf)), c(4L, 4L))
    expect_identical(unique(hosts$speed), NA_real_)
  }
  fit_here(untidy("lab_pingpong.csv"), output = folder <- scratch(), topology = untidy(name))
  expect_length(readLines(file.path(folder, "hostfile")), 8)
})

test_that("check asks the SimGrid at hand for its options", {
  expect_true(all(c("smpi/os", "tracing/smpi") %in% smpizoo:::installed_options()))
  # A later SimGrid, which cannot run this build's ping-pong.
  dir.create(folder <- scratch("bin"))
  writeLines(con = file.path(folder, "smpirun"), c(
    "#!/bin/sh", 'case "$*" in -version) echo "SimGrid version 4.1" ;;',
    '*--help) echo "   debug/fullstack: Whether to show the whole stack" ;; esac'
  ))
  Sys.chmod(file.path(folder, "smpirun"), "755")
  later <- c(PATH = paste(folder, Sys.getenv("PATH"), sep = ":"))
  path <- untidy("simgrid41_options.xml")
  expect_match(smpi_zoo("check", path)$stdout, "debug/fullstack is no option")
  expect_no_match(smpi_zoo("check", path, env = later)$stdout, "fullstack")
})
