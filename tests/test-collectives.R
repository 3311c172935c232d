# The runtime's collectives: their values, their times, and the estimates that stand in for them.

# For each operation, the algorithm of this number among its flat and its two-level ones.
nth_algorithms <- function(number, factor = 1) {
  flat <- c(lapply(smpizoo:::collective_algorithms(), names), list(scan = c("doubling", "linear")))
  entries <- Map(function(operation, names) {
    names <- c(names, if (operation != "scan") paste0("two-level-", names))
    list(operation, 0, names[(number - 1) %% length(names) + 1])
  }, names(flat), flat)
  do.call(planted_algorithms, c(unname(entries), factor = factor))
}

test_that("every algorithm gives the right values on uneven nodes", {
  program <- compile("collectives.c", "smpicc")
  platform <- smpizoo:::campaign_platform(full_node_model(), 3, 4)
  for (number in 1:10) {
    model <- full_node_model(nth_algorithms(number))
    platform$mechanisms$collectives <- smpizoo:::collectives_mechanism(model)
    nodes <- utils::head(c(1, 2, 1, 3, 1, 2, 2, 1, 3), 6 + number %% 4)
    placement <- platform$topology$hosts$name[nodes]
    command <- c(program, collective_trials(number, 5, except = "^i"))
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

test_that("the estimates follow the simulation", {
  network <- smpizoo:::estimated_network(full_node_model())
  ratios <- unlist(lapply(c(1:4, 6, 7), function(number) {
    model <- full_node_model(nth_algorithms(number))
    table <- model$collectives$table
    cells <- data.frame(CELLS, algorithm = table$algorithm[match(CELLS$operation, table$operation)])
    is_usual <- mapply(function(operation, algorithm, size_bytes) {
      findInterval(size_bytes, smpizoo:::usual_sizes(operation, algorithm)) == 1
    }, cells$operation, cells$algorithm, cells$size_bytes)
    cells <- cells[is_usual & (cells$operation != "barrier" | cells$size_bytes == 64), ]
    estimated_s <- mapply(function(operation, algorithm, size_bytes) {
      size_bytes <- size_bytes * (operation != "barrier")
      smpizoo:::estimate_collective(operation, algorithm, 4, 3, size_bytes, network)$time_s
    }, cells$operation, cells$algorithm, cells$size_bytes)
    estimated_s / collective_times(model, cells)
  }))
  expect_lt(mean(abs(log(ratios))), log(1.15))
  expect_lt(max(abs(log(ratios))), log(2))
})

test_that("a correction scales a collective, and a slower card slows it", {
  model <- full_node_model(nth_algorithms(1))
  plain_s <- collective_times(model, CELLS)
  corrected_s <- collective_times(full_node_model(nth_algorithms(1, factor = 1.5)), CELLS)
  expect_lt(max(abs(corrected_s / plain_s / 1.5 - 1)), 0.02)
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
  expect_match(smpizoo:::say_findings(smpizoo:::memory_findings(account)), "about 10 fit.*SHARED")
  account$memory$peak_bytes <- 4
  expect_null(smpizoo:::memory_findings(account))
  killed <- smpizoo:::run_failure(list(status = 137, log = ""), NULL)
  expect_identical(smpizoo:::finding_codes(killed), "run_out_of_memory")
})

test_that("platform.xml takes the best single algorithm, and only safe ones", {
  copies <- smpizoo:::SIMGRID_COPIES
  expect_length(unlist(Map(setdiff, copies, smpizoo:::SAFE_ALGORITHMS[names(copies)])), 0)
  model <- full_node_model(planted_algorithms(list("bcast", 0, "scatter-ring")))
  cells <- data.frame(operation = "bcast", nodes = 4, ranks_per_node = 2, size_bytes = 2^(17:20))
  cells$time_s <- collective_times(model, cells)
  summary <- data.frame(cells, error = 0, samples = 1, notice_s = 0)
  tuned <- smpizoo:::tune_collectives(full_node_model(), summary)
  expect_identical(unique(tuned$collectives$table$algorithm), "scatter-ring")
  expect_identical(smpizoo:::model_platform(tuned)$config[["smpi/bcast"]], "scatter_LR_allgather")
})
