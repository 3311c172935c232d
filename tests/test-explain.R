# Programs with one planted cause each, on the released campaign: four nodes at 400 Mbit/s, with a
# trunk of 200 Mbit/s between node2 and node3.

CAMPAIGN <- released("campaign")
EXACT <- "--cfg=smpi/simulate-computation:no"

explained <- function(words, ...) planted_prediction(CAMPAIGN, words, ..., explain = TRUE)

# The `efficiencies` are those of load balance, serialisation and transfer.
expect_cause <- function(prediction, cause, efficiencies) {
  testthat::expect_identical(smpizoo:::main_cause(prediction)$cause, cause)
  testthat::expect_lt(max(abs(smpizoo:::pop_efficiencies(prediction) / efficiencies - 1)), 0.03)
  found <- prediction$explanation
  lengths_s <- c(sum(prediction$path_s), sum(found$ranks$path_s), sum(found$path$calls[-1]))
  testthat::expect_equal(lengths_s / prediction$span_s, c(1, 1, 1), tolerance = 1e-5)
  mpi_s <- sum(prediction$parts$time_s[-1])
  testthat::expect_equal(prediction$waiting_s + prediction$transfer_s, mpi_s)
}

test_that("a slow rank is found behind a collective, polls, a fence and synchronous sends", {
  for (way in c("imbalance", "polling", "fence", "gather")) {
    found <- explained(c(way, 3, 0.1, 8))
    expect_cause(found, "imbalance", c(1.5 / 3, 1, 1))
    expect_equal(found$waiting_s, 3 * 0.2 * 3 / 4, tolerance = 1e-6)
    expect_equal(found$explanation$ranks$awaited_s, c(0, 3 * 3 * 0.2, 0, 0), tolerance = 1e-6)
    expect_gt(found$explanation$ranks$path_s[2] / found$span_s, 0.99)
  }
})

test_that("a serial chain is no imbalance, and each rank of it is on the path", {
  found <- explained(c("chain", 3, 0.1, 8))
  expect_cause(found, "serialisation", c(1, 1 / 4, 1))
  expect_equal(found$explanation$ranks$path_s, rep(0.3, 4), tolerance = 0.01)
  pairs <- found$explanation$pairs
  expect_equal(pairs$waiting_s[pairs$rank == 2 & pairs$peer == 1], 3 * 0.2, tolerance = 1e-6)
})

test_that("latency is named, and the tolerated latency has its closed form", {
  found <- explained(c("pingpong", 10, 1e-3, 1), nodes = 2, latency = "1ms")
  expect_cause(found, "latency", c(1, 1, 1 / 3))
  # A step of 3 ms pays two latencies.
  expect_equal(smpizoo:::latency_tolerances(found) * 2 / 3e-5, c(1, 2, 5), tolerance = 0.01)
  expect_lt(found$waiting_s, 1e-9)
})

test_that("bandwidth is named, and twice as much halves its time", {
  moving_s <- 2 * smpizoo:::curve_time(smpizoo::read_model(CAMPAIGN)$curves$pingpong, 4e6)
  found <- explained(c("pingpong", 2, 0.1, 4e6), nodes = 2)
  expect_cause(found, "bandwidth", c(1, 1, 0.1 / (0.1 + moving_s)))
  expect_equal(found$bandwidth_gain_s / moving_s, 1, tolerance = 0.03)
  pairs <- found$explanation$pairs
  expect_equal(pairs$bytes[pairs$rank != pairs$peer], c(8e6, 8e6))
})

test_that("an oversubscribed uplink is named, and is the busiest link", {
  moving_s <- 2 * 4e6 / goodput(200)
  found <- explained(c("across", 1, 0.3, 4e6))
  expect_cause(found, "uplink", c(1, 1, 0.3 / (0.3 + moving_s)))
  busiest <- found$explanation$links[1, ]
  expect_identical(busiest$is_uplink, 1L)
  load <- busiest$load[[1]]
  expect_equal(load[round(c(0.2, 0.8) * length(load))], c(0, 1), tolerance = 0.03)
})

test_that("files are no serial chain, and no network shortens them", {
  found <- explained(c("checkpoint", 1, 1e-3, 4e6))
  expect_identical(smpizoo:::main_cause(found)$cause, "storage")
  expect_gt(found$path_s[["storage"]], 4 * 4e6 / 1e9)
})

test_that("the tolerated latency costs what is stated, also where computing hides some", {
  for (words in list(c("overlap", 10, 1e-3, 100), c("solver", 10, 1e-2, 100))) {
    ratios <- tolerance_ratios(explained(words), CAMPAIGN, words, costs = c(1, 3))
    expect_lt(max(abs(ratios - 1)), 0.1)
  }
})

test_that("a program without messages loses nothing, and tolerates any latency", {
  found <- explained(c("alone", 1, 0.1, 0), nodes = 1)
  expect_cause(found, "none", c(1, 1, 1))
  expect_identical(found$row$latency_tolerance_s, Inf)
})

test_that("every answer splits the time in MPI, but for SMPI's own messages", {
  words <- c("--", CAUSES_PROGRAM, "imbalance", 3, 0.1, 8)
  said <- succeed(smpi_zoo("simulate", CAMPAIGN, EXACT, words))$stderr
  expect_match(said, "In MPI: 450 ms waiting.*\nMain cause of lost time: load imbalance")
  expect_null(planted_prediction(CAMPAIGN, words[-(1:2)], without = "all")$waiting_s)
  expect_error(explained(words[-(1:2)], without = "all"), "--explain would have no effect")
})

test_that("the page of a trace can be read and zoomed, with the real run beside it", {
  log <- scratch("<b>log</script>")
  dir.create(dirname(log))
  planted_prediction(CAMPAIGN, c("imbalance", 1, 0.1, 8), record = log)
  folder <- dirname(scratch())
  csv <- file.path(folder, "table.csv")
  succeed(smpi_zoo(
    "simulate", CAMPAIGN, "--trace", log, "--against", log, "--explain", "-o", folder, "--csv", csv
  ))
  row <- utils::read.csv(csv)
  expect_equal(tolerance = 0.01, unlist(row[c(
    "waiting_s", "load_balance", "serialization_efficiency", "transfer_efficiency"
  )], use.names = FALSE), c(0.15, 0.5, 1, 1))
  expect_equal(row$waiting_s + row$transfer_s + row$computing_s, row$predicted_s, tolerance = 1e-3)
  page <- expect_sound_explanation(file.path(folder, "explanation.html"))
  expect_match(page$text, "<b>log</script>.*Main cause of lost time: load imbalance")
  expect_true(all(c("Simulated", "Real", "Critical path", "Who waits for whom") %in% page$headings))
  expect_identical(page$tips, c(
    "rank 0 on node1\nMPI_Allreduce, 200 ms", "rank 1 on node2\ncomputing, 300 ms"
  ))
  expect_match(page$views[c(1, 4)], "^300 ms from 0, ranks 0 to 3$")
  expect_match(page$views[2], "^75(.[0-9])? ms from 75.[0-9] ms, ranks 0 to 3$")
})

test_that("an explanation replaces an earlier one, and no other file", {
  folder <- dirname(scratch())
  page <- file.path(folder, "explanation.html")
  writeLines(c("<!DOCTYPE html>", smpizoo:::EXPLANATION_MARK), page)
  expect_identical(smpizoo:::claim_explanation(folder), page)
  writeLines("my notes", page)
  expect_identical(basename(smpizoo:::claim_explanation(folder)), "explanation-2.html")
})

test_that("a timeline keeps to its size, and to the time in MPI, however many calls it has", {
  withr::local_seed(1)
  starts_s <- (seq_len(4000) - 1) / 4000
  lengths_s <- stats::runif(4000) * starts_s / 4000
  # As struct sz_timed_call, for two ranks in turn. Call 4 is MPI_Send.
  records <- rbind(
    matrix(writeBin(as.vector(rbind(starts_s, starts_s + lengths_s)), raw()), 16),
    matrix(writeBin(as.vector(rbind(rep(0:1, 2000), 4L)), raw()), 8)
  )
  writeBin(as.vector(records), path <- scratch("calls.log"))
  timeline <- smpizoo:::simulated_timeline(path, 2, 1, most_bytes = 4000)
  unpacked <- lapply(timeline[c("calls", "cells")], memDecompress, "gzip")
  expect_lte(sum(lengths(unpacked)), 4000)
  painted_s <- sum(as.integer(unpacked$cells)) / 63 / timeline$shape[2]
  expect_equal(painted_s, sum(lengths_s), tolerance = 0.01)
  is_inside <- starts_s + lengths_s > timeline$window_s[1] & starts_s < timeline$window_s[2]
  expect_identical(sum(timeline$counts), sum(is_inside))
  expect_gt(sum(is_inside), 150)
})
