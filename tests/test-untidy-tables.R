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
