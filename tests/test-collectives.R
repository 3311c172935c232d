# The runtime's collectives: their values, their times, and the estimates that stand in for them.

# For each operation, the algorithm of this number among its flat and its two-level ones.
nth_algorithms <- function(number, factor = 1) {
  rows <- smpizoo:::collective_algorithms()
  names <- split(rows$algorithm, rows$operation)
  entries <- Map(function(operation, names) {
    list(operation, 0, names[(number - 1) %% length(names) + 1])
  }, names(names), names)
  do.call(planted_algorithms, c(unname(entries), factor = factor))
}

MOST_ALGORITHMS <- max(table(smpizoo:::collective_algorithms()$operation))

test_that("every algorithm gives the right values on uneven nodes", {
  program <- compile("collectives.c", "smpicc")
  platform <- smpizoo:::campaign_platform(full_node_model(), 3, 4)
  for (number in seq_len(MOST_ALGORITHMS)) {
    model <- full_node_model(nth_algorithms(number))
    platform$mechanisms$collectives <- smpizoo:::collectives_mechanism(model)
    nodes <- utils::head(c(1, 2, 1, 3, 1, 2, 2, 1, 3), 6 + number %% 4)
    placement <- platform$topology$hosts$name[nodes]
    command <- c(program, collective_trials(number, 5, except = NULL))
    run <- smpizoo:::with_work_folder(function(work) {
      smpizoo:::run_simgrid(platform, placement, command, work, smpizoo:::NO_COMPUTATION, 60)
    })
    said <- list(stdout = paste(run$output, collapse = "\n"), stderr = toString(run$log))
    expect_collectives_right(said, paste("algorithm", number))
  }
})

CELLS <- expand.grid(
  operation = smpizoo:::COLLECTIVES, nodes = 4, ranks_per_node = 3, size_bytes = c(64, 200000),
  stringsAsFactors = FALSE
)

# Every algorithm at each size, as the estimate over the simulated time.
estimate_ratios <- function(model, nodes, ranks_per_node, sizes) {
  rows <- smpizoo:::collective_algorithms()
  rows <- rows[rows$operation %in% smpizoo:::COLLECTIVES, c("operation", "algorithm")]
  rows$number <- stats::ave(seq_along(rows$operation), rows$operation, FUN = seq_along)
  cells <- merge(rows, data.frame(nodes, ranks_per_node, size = sizes))
  # One table gives each algorithm a size of its own. A barrier has no size, and so one algorithm.
  cells$size_bytes <- (cells$size + 96 * cells$number) * (cells$operation != "barrier")
  cells <- cells[!duplicated(cells[c("operation", "size_bytes")]), ]
  cells$from_bytes <- cells$size_bytes
  model$collectives$table <- data.frame(cells, factor = 1, growth = 0)
  smpizoo:::estimate_collectives(model, cells)$time_s / collective_times(model, cells)
}

# A hundred times slower, so that reading the clock does not count; and nothing is shared.
unshared_model <- function(...) {
  model <- full_node_model(...)
  model$curves <- lapply(model$curves, smpizoo:::scaled_curve, 100)
  model$inside$pingpong <- smpizoo:::scaled_curve(model$inside$pingpong, 100)
  model$sharing <- list(nic_bytes_per_s = 1e13, memory = smpizoo:::new_curve(0, 0, 1e-13))
  model$collectives$reducing <- smpizoo:::new_curve(0, 1e-5, 1e-8)
  model$collectives$copying <- smpizoo:::new_curve(0, 0, 5e-9)
  model
}

test_that("estimate and simulation both give the textbook's times", {
  cells <- data.frame(
    operation = c("bcast", "allreduce", "allgather", "alltoall"), nodes = 8, ranks_per_node = 1,
    algorithm = c("binomial", "halving", "ring", "pairwise"), size_bytes = 2^20
  )
  model <- unshared_model(list(
    table = data.frame(cells, from_bytes = 0, factor = 1, growth = 0)
  ))
  message_s <- function(bytes) 2e-4 + bytes / 4e7
  halves <- 2^(19:17)
  copy_s <- 5e-9 * 2^20
  expected_s <- c(
    3 * message_s(2^20), copy_s + sum(2 * message_s(halves) + 1e-5 + 1e-8 * halves),
    rep(copy_s + 7 * message_s(2^20), 2)
  )
  estimates <- smpizoo:::estimate_collectives(model, cells)
  expect_equal(estimates$time_s / expected_s, rep(1, 4), tolerance = 1e-9)
  expect_equal(estimates$messages, c(7, 48, 56, 56))
  expect_equal(collective_times(model, cells) / expected_s, rep(1, 4), tolerance = 1e-4)
})

test_that("every algorithm's estimate is its simulated time, where no link is shared", {
  ratios <- estimate_ratios(unshared_model(), 3, 2, c(0, 4800, 960000))
  expect_lt(max(abs(ratios - 1)), 1e-3)
})

test_that("the estimates share a node's NIC and memory as the simulation does", {
  expect_lt(mean(abs(estimate_ratios(full_node_model(), 4, 4, 3840000) - 1)), 0.01)
})

test_that("a correction scales a collective, and a slower NIC slows it", {
  model <- full_node_model(nth_algorithms(1))
  plain_s <- collective_times(model, CELLS)
  corrected_s <- collective_times(full_node_model(nth_algorithms(1, factor = 1.5)), CELLS)
  expect_lt(max(abs(corrected_s / plain_s / 1.5 - 1)), 0.02)
  reduced_s <- collective_times(full_node_model(nth_algorithms(1, factor = 0.5)), CELLS)
  is_small <- CELLS$size_bytes == 64 # the bytes of the others keep their time on the links
  expect_lt(max(abs(reduced_s / plain_s - 0.5)[is_small]), 0.02)
  expect_true(all(reduced_s > 0.48 * plain_s & reduced_s < plain_s))
  model$sharing$nic_bytes_per_s <- 4e9
  is_loaded <- CELLS$operation == "alltoall" & CELLS$size_bytes > 64
  expect_gt(collective_times(model, CELLS[is_loaded, ]) / plain_s[is_loaded], 1.5)
})

test_that("the range widens with each doubling beyond the measured scale", {
  model <- full_node_model()
  model$fullnode$layouts <- data.frame(nodes = c(2, 4), ranks_per_node = 8)
  margin <- function(nodes, per_node) smpizoo:::scale_margin(model, rep(1:nodes, each = per_node))
  expect_null(margin(4, 8))
  expect_equal(unname(exp(c(margin(8, 8), margin(32, 8), margin(8, 16)))), 1.32^c(1, 3, 2))
})

test_that("a simulation that fills the memory gets advice", {
  account <- list(ranks = data.frame(rank = 1:6), memory = list(peak_bytes = 6, machine_bytes = 10))
  expect_match(smpizoo:::say_findings(smpizoo:::memory_findings(account)), "about 10 fit.*--trace")
  account$memory$peak_bytes <- 4
  expect_null(smpizoo:::memory_findings(account))
  killed <- smpizoo:::run_failure(list(status = 137, log = "", is_out_of_room = FALSE), NULL)
  expect_identical(smpizoo:::finding_codes(killed), "run_out_of_memory")
})

tuned_on <- function(cells, time_s, model = full_node_model()) {
  smpizoo:::tune_collectives(model, data.frame(cells, time_s, error = 0, samples = 9, notice_s = 0))
}

test_that("above 32 ranks, planted algorithms are recovered, with SimGrid and without", {
  truth <- full_node_model(planted_algorithms(
    list("allreduce", 0, "two-level-doubling"), list("allreduce", 8193, "halving"),
    list("gather", 0, "linear")
  ))
  cells <- expand.grid(
    size_bytes = 4^(2:9), nodes = c(2, 4), ranks_per_node = 32,
    operation = c("allreduce", "gather"), stringsAsFactors = FALSE
  )
  time_s <- collective_times(truth, cells)
  expect_recovered <- function(tuned, tolerance) {
    rows <- tuned$collectives$table[!is.na(tuned$collectives$table$measured_s), ]
    planted <- ifelse(rows$from_bytes > 8192, "halving", "two-level-doubling")
    expect_identical(rows$algorithm, ifelse(rows$operation == "gather", "linear", planted))
    expect_lt(max(abs(rows$factor - 1)), tolerance)
  }
  expect_recovered(tuned_on(cells, time_s), 0.005)
  without_simgrid <- withr::with_envvar(c(PATH = ""), tuned_on(cells, time_s))
  # A linear gather's time depends on the order in which simultaneous messages join a queue.
  expect_recovered(without_simgrid, 0.25)
  expect_identical(smpizoo:::finding_codes(without_simgrid$findings), "collectives_estimated")
})

test_that("a correction beyond a factor of two is a finding, either way", {
  cells <- data.frame(operation = "bcast", nodes = 2, ranks_per_node = 1, size_bytes = 4^(2:9))
  time_s <- collective_times(full_node_model(), cells)
  for (factor in c(0.55, 1.9)) expect_length(tuned_on(cells, factor * time_s)$findings, 0)
  for (factor in c(0.4, 2.5)) {
    said <- smpizoo:::say_findings(tuned_on(cells, factor * time_s)$findings)
    expect_match(said, sprintf("explains MPI_Bcast .* took %g times", factor))
  }
})

test_that("an alltoall's contention grows beyond the measured nodes, unless switches are known", {
  cells <- data.frame(operation = "alltoall", nodes = 2, ranks_per_node = 1, size_bytes = 2^(17:20))
  tuned <- tuned_on(cells, collective_times(full_node_model(), cells))
  beyond <- replace(cells[c(4, 4), ], "nodes", c(2, 8))
  ratios <- collective_times(tuned, beyond) / collective_times(full_node_model(), beyond)
  expect_equal(ratios, c(1, 4^0.25), tolerance = 1e-3)
  tuned$sharing$hop <- list(latency_s = 1e-6)
  expect_null(smpizoo:::collectives_mechanism(tuned)$collectives.contention)
})

test_that("unseen switches pace full nodes, without multiplying the contention at the nodes", {
  cells <- data.frame(operation = "alltoall", nodes = 8, ranks_per_node = 16, size_bytes = 32768)
  model <- full_node_model(c(planted_algorithms(list("alltoall", 0, "pairwise")), contention = 0.5))
  link_s <- 16^2 * 7 * 32768 / PLANTED_RATES$nic_bytes_per_s
  inside_s <- 16 * 15 * 32768 / PLANTED_RATES$memory_bytes_per_s
  expect_equal(collective_times(model, cells) / (link_s + inside_s), sqrt(2), tolerance = 0.02)
})

test_that("platform.xml takes the best single algorithm, and only safe ones", {
  rows <- stats::na.omit(smpizoo:::collective_algorithms()[c("operation", "simgrid")])
  copies <- split(rows$simgrid, rows$operation)
  expect_length(unlist(Map(setdiff, copies, smpizoo:::SAFE_ALGORITHMS[names(copies)])), 0)
  model <- full_node_model(planted_algorithms(list("bcast", 0, "scatter-ring")))
  cells <- data.frame(operation = "bcast", nodes = 4, ranks_per_node = 2, size_bytes = 2^(17:20))
  tuned <- tuned_on(cells, collective_times(model, cells))
  expect_identical(unique(tuned$collectives$table$algorithm), "scatter-ring")
  expect_identical(smpizoo:::model_platform(tuned)$config[["smpi/bcast"]], "scatter_LR_allgather")
})
