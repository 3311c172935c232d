test_that("a curve goes through all its points, and no coefficient is negative", {
  withr::local_seed(1)
  for (trial in 1:20) {
    sizes <- c(0, 2^(0:20))
    time_s <- (1e-6 + sizes / 1e9) * stats::rlnorm(length(sizes), 0, 0.5)
    curve <- curve_through(sizes, time_s)
    expect_true(is_sound_curve(curve) && all(curve >= 0))
    expect_equal(curve_time(curve, sizes), time_s)
  }
})

two_path_model <- function() {
  new_model(list(
    hosts = c("one", "other"), range_bytes = c(1, 2^22),
    thresholds = list(detached_from_bytes = 65536, synchronous_from_bytes = 65536),
    curves = assumed_curves(new_curve(0, 2e-6, 1 / 4e9)),
    inside = list(pingpong = new_curve(0, 4e-7, 1 / 1e10)), sharing = list(nic_bytes_per_s = 1e10)
  ))
}

test_that("planted algorithms, their switch and their correction are found under noise", {
  withr::local_seed(2)
  cells <- expand.grid(size_bytes = 2^(3:20), nodes = c(1, 2, 4), ranks_per_node = c(4, 8))
  cells <- data.frame(cells, operation = "allreduce", error = 0.03, samples = 2, notice_s = 1e-5)
  trials <- new_trials(cells, two_path_model())
  estimated <- telling_estimates(trials)
  planted <- ifelse(cells$size_bytes <= 8192, "two-level-doubling", "halving")
  cells$time_s <- 1.2 * chosen_times(estimated, planted) * stats::rlnorm(nrow(cells), 0, 0.03)
  expect_identical(choose_algorithms(cells, estimated, trials$link_s), planted)
  factors <- correction_factors(cells, chosen_times(estimated, planted))
  expect_lt(max(abs(factors / 1.2 - 1)), 0.04)
  stalled <- replace(cells, "time_s", cells$time_s * replace(rep(1, nrow(cells)), c(5, 6, 30), 40))
  expect_lt(max(correction_factors(stalled, chosen_times(estimated, planted))), 1.3)
  unusual <- replace(cells, "time_s", estimated[, "doubling"] * stats::rlnorm(nrow(cells), 0, 0.03))
  expect_identical(unique(choose_algorithms(unusual, estimated, trials$link_s)), "doubling")
  expect_lt(held_out_error(cells, estimated, trials$link_s), 0.04)
  cells$time_s[cells$nodes == 4] <- 1.5 * cells$time_s[cells$nodes == 4]
  expect_gt(held_out_error(cells, estimated, trials$link_s), 0.4)
})

test_that("an algorithm whose bytes do not fit the link in the measured time is not chosen", {
  cells <- data.frame(operation = "allgather", nodes = c(2, 4), ranks_per_node = 32)
  cells$size_bytes <- 512
  trials <- new_trials(cells, two_path_model())
  expect_equal(trials$link_s[, "ring"] / (c(63, 127) * 512 / 1e10), c(1, 1))
  cells$time_s <- 0.4 * trials$estimated[, "doubling"]
  modelled <- cbind(doubling = cells$time_s / 0.4, "two-level-doubling" = cells$time_s / c(1.2, 2))
  expect_identical(choose_algorithms(cells, modelled, 0 * trials$link_s)[1], "doubling")
  expect_identical(choose_algorithms(cells, modelled, trials$link_s)[1], "two-level-doubling")
})

test_that("the size of the leaders' blocks says where an algorithm of two levels is usual", {
  cells <- data.frame(operation = "alltoall", ranks_per_node = c(1, 4))
  expect_equal(usual_bytes("bruck", cells), c(0, 1024))
  expect_equal(usual_bytes("two-level-bruck", cells), c(0, 64))
  expect_equal(usual_bytes("two-level-pairwise", cells), c(8, 512))
})

test_that("few streams of the most pairs are joined by those that reach the same rate", {
  pairs <- c(1, 1, 1, 8, 8, 16, 16, 32)
  per_s <- c(40, 40, 40, 100, 101, 99, 100, 108)
  expect_equal(saturated_rate(per_s, pairs, enough = 12), 100)
  expect_equal(saturated_rate(per_s, pairs, enough = 1), 108)
})

test_that("single samples that scatter do not each set a correction", {
  withr::local_seed(1)
  cells <- data.frame(
    size_bytes = 2^(3:20), nodes = 2, ranks_per_node = 1, error = 0, samples = 1, notice_s = 1e-5
  )
  cells$time_s <- stats::rlnorm(nrow(cells), 0, 0.3)
  expect_gt(max(abs(log(cells$time_s))), 0.6)
  expect_lt(max(abs(log(correction_factors(cells, 1)))), 0.3)
})

test_that("two slow samples are the library's way if they agree, and stalls if they do not", {
  factor_of <- function(slow) {
    rows <- data.frame(
      operation = "reduce_scatter", nodes = 2, ranks_per_node = 1, notice_s = 1e-5,
      size_bytes = rep(8 * 4^(0:8), each = 2), time_s = replace(rep(1, 18), 15:16, slow)
    )
    correction_factors(summarise_bins(rows), 1)[8]
  }
  expect_equal(factor_of(c(3, 3.01)), 3, tolerance = 0.01)
  expect_equal(factor_of(c(3, 5)), 1)
})

test_that("a stalled sample does not become the cost of a copy", {
  cells <- data.frame(size_bytes = 2^(3:20), time_s = 6e-8 + 2^(3:20) / 1e10)
  stalled <- replace(cells, "time_s", cells$time_s * ifelse(1:18 %in% c(1, 6), 1000, 1))
  # It takes the time of the next size bin.
  expect_lt(max(abs(log2(curve_time(work_curve(stalled), cells$size_bytes) / cells$time_s))), 1)
})

test_that("a sample that drew on a burst does not speed a collective up", {
  curve <- function(latency_s, s_per_byte) new_curve(0, latency_s, s_per_byte)
  model <- list(
    hosts = c("a", "b"), range_bytes = c(1, 1e6), bursts = list(bytes = 16000),
    curves = list(pingpong = curve(1e-5, 4e-8), send = curve(1e-6, 0), recv = curve(1e-6, 0)),
    thresholds = list(synchronous_from_bytes = 2e4, detached_from_bytes = 2e4)
  )
  cells <- data.frame(nodes = c(2, 2, 1), size_bytes = c(8, 4096, 4096), time_s = 3e-5)
  cells$factor <- 0.5
  expect_identical(without_burst_gains(cells, model)$factor, c(0.5, 1, 0.5))
})

# A folder of IMB's tables. Each entry is a benchmark, its ranks, and its microseconds at 0 bytes.
imb_folder <- function(...) {
  folder <- withr::local_tempdir(.local_envir = parent.frame())
  sizes <- c(0, 2^(0:20))
  for (entry in list(...)) {
    us <- entry[[3]] * (1 + sizes / 4000)
    writeLines(c(
      paste("# Benchmarking", entry[[1]]), paste("# #processes =", entry[[2]]),
      "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]",
      sprintf("%.0f 1000 %.6f %.6f %.6f", sizes, us, us, us)
    ), tempfile(entry[[1]], folder))
  }
  folder
}

fit_tables <- function(folder) fit_campaign(tables_campaign(folder, 8))

test_that("a ping-pong inside a node does not become the network, and one between nodes does", {
  inside <- list("PingPong", 2, 0.4)
  rings <- list(list("Sendrecv", 8, 0.8), list("Sendrecv", 16, 3))
  model <- fit_tables(imb_folder(inside, rings[[1]], rings[[2]]))
  expect_equal(curve_time(model$curves$pingpong, 0), 3e-6)
  expect_equal(curve_time(model$inside$pingpong, 0) / 0.4e-6, 1, tolerance = 0.01)
  expect_equal(model$sharing$memory_bytes_per_s, 8 * 4000 / 0.8e-6, tolerance = 0.01)
  model <- fit_tables(imb_folder(inside, list("PingPong", 2, 2), rings[[2]]))
  expect_equal(curve_time(model$curves$pingpong, 0) / 2e-6, 1, tolerance = 0.01)
  expect_error(fit_tables(imb_folder(inside, list("Allreduce", 16, 5))), "between nodes: add")
  expect_true(is_one_node(fit_tables(imb_folder(inside, list("Allreduce", 8, 5)))))
})

test_that("a table's stalled row is set aside and named, and a switch of algorithm is kept", {
  folder <- imb_folder(list("Sendrecv", 16, 3), list("Allreduce", 16, 5))
  file <- list.files(folder, "^Allreduce", full.names = TRUE)
  lines <- sub("^(64 1000) .*", "\\1 90 90 90", readLines(file))
  writeLines(sub("^(8192 1000) .*", "\\1 7 7 7", lines), file)
  campaign <- tables_campaign(folder, 8)
  rows <- campaign$fullnode[campaign$fullnode$operation == "allreduce", ]
  expect_identical(setdiff(2^(3:20), rows$size_bytes), 64)
  expect_match(import_notes(campaign), "at 64 B: far from", all = FALSE)
})

test_that("a folder of tables needs its ranks per node", {
  folder <- imb_folder(list("PingPong", 2, 0.4))
  expect_error(read_campaign(folder), "--table-ranks-per-node K")
  expect_error(import_options(table_ranks_per_node = "2.5"), "whole number")
})
