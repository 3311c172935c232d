triads_of <- function(...) {
  path <- tempfile()
  writeLines(c(...), path, useBytes = TRUE)
  read_triads(path)
}

CLEAN_TRIADS <- data.frame(cores = c(1, 4, 16), bytes_per_s = c(12.5e9, 40e9, 80e9))

test_that("a table gives the same rates however it was saved", {
  tables <- list(
    c("cores,triad_GBps", "1,12.5", "4,40", "16,80"),
    c("\ufeffNode 7", "", "Threads;Triad (GB/s)", "16;80,0", ";", "1;12,5", "4;40,0", ";"),
    c("# threads  MB/s", "1  12500", "4  40000", "16  80000"),
    c("1\t12500", "4\t40000", "16\t80000"),
    c("1 12.5 GB/s", "4 40000 MB/s", "16 80 GB/s"),
    c("bytes_per_s,ranks", "1.25e10,1", "4e10,4", "8e10,16"),
    c("| Cores | Copy | Triad [GB/s] |", "|---|---|---|", "| 1 | 9 | 12.5 |", "| 4 | 30 | 40 |",
      "| 16 | 70 | 80 |"),
    c('"cores","rate MB/s"', '1,"12,500"', '4,"40,000"', '16,"79,000"', '16,"81,000"'),
    c("cores,GB/s per core,total GB/s", "1,12.5,12.5", "4,10,40", "16,5,80")
  )
  for (lines in tables) expect_equal(triads_of(lines), CLEAN_TRIADS, label = lines[1])
})

test_that("STREAM's runs count their threads and ranks, and HPCC's each rank's rate", {
  run <- function(counted, rate) {
    c("STREAM version 5.10", counted, "Copy: 1.0 1 1 1", paste("Triad: ", rate, "1 1 1"))
  }
  expect_equal(CLEAN_TRIADS, triads_of(
    run(c("Number of Threads requested = 8", "Number of Threads counted = 4"), "40000.0"),
    run(NULL, "12500.0"), run("Data is distributed across 16 MPI ranks", "80000.0")
  ))
  hpcc <- c(
    "Begin of StarSTREAM section.", "Triad:  5.0  1 1 1", "CommWorldProcs=16", "STREAM_Threads=1",
    "StarSTREAM_Triad=5", "SingleSTREAM_Triad=12.5"
  )
  expect_equal(triads_of(hpcc), CLEAN_TRIADS[-2, ], ignore_attr = TRUE)
  expect_error(triads_of(hpcc[1:2]), "is cut")
})

test_that("a file that cannot be a node's triads is refused with the cause", {
  expect_error(triads_of("cores,GB/s", "1,12.5"), "one core only")
  expect_error(triads_of("cores,GB/s", "1,12.5", "16,5"), "give their total")
  expect_error(triads_of("cores,MB/s", "1,12.5", "16,80"), "check the unit")
  expect_error(triads_of("cores,GB/s", "1,12.5", "4,n/a", "16,80"), "line 3")
  expect_error(triads_of("size,us", "1,1.5", "65536,80"), "cores of one node")
  expect_error(triads_of("cores,GB/s", "1,0", "16,80"), "above 0")
  expect_error(triads_of("cores,a,b", "1,12,11", "16,80,70"), "expected a column")
  expect_error(triads_of("hello"), "nor a table")
  expect_error(triads_of(character()), "nor a table|empty")
})

saturating <- function(cores, domain_cores) {
  sharing <- pmin(cores, domain_cores)
  data.frame(cores, bytes_per_s = cores / sqrt(1e-20 + (sharing / 6e10)^2))
}

test_that("domains show in a table that spans two, and all else is named as assumed", {
  for (domain_cores in c(8, 12, 18)) {
    memory <- describe_memory(saturating(seq_len(2 * domain_cores), domain_cores), "table")
    expect_equal(memory$rates, saturating(seq_len(domain_cores), domain_cores))
    expect_identical(memory$assumed, c("cache", "domains"))
  }
  expect_equal(describe_memory(saturating(1:32, 32), "table")$cores_per_domain, 32)
  halves <- describe_memory(saturating(c(1, 28), 14), "HPCC", 14, 35e6)
  expect_equal(halves$rates, saturating(1:14, 14))
  expect_length(halves$assumed, 0)
  full <- describe_memory(saturating(28, 28), "STREAM")
  expect_equal(triad_slowdown(full, 28), ASSUMED_TRIAD_SLOWDOWN)
  expect_match(say_memory(full), "Assumed: 70 MB.*28 cores.*one core alone")
})

test_that("a planted cache and memory come back in spite of outliers", {
  node <- expand.grid(cores = c(1, 8), working_set_bytes = 2^(17:25), sweeps = 2, start_s = 1:9)
  is_cached <- node$cores * node$working_set_bytes <= 24e6
  rates <- ifelse(is_cached, 4e10, saturating(node$cores, 8)$bytes_per_s / node$cores)
  node$duration_s <- 2 * node$working_set_bytes / rates * ifelse(node$start_s == 4, 30, 1)
  metadata <- list("Cores-Per-Domain" = "8", "Domain-Cache-Bytes" = "300000000")
  memory <- fit_node_memory(summarise_node(list(node = node)), metadata)
  expect_equal(memory$rates, saturating(1:8, 8))
  expect_equal(memory$cache_bytes, 24e6, tolerance = 0.05)
  expect_null(fit_node_memory(summarise_node(list(node = node[node$cores == 1, ])), metadata))
})

test_that("variation between cores and over time is told apart from what slows all cores", {
  set.seed(1)
  planted <- function(between, over_time) {
    samples <- expand.grid(core = 0:63, start_s = 1:60)
    logs <- between * scale(rnorm(64))[samples$core + 1] + rnorm(60, sd = 0.3)[samples$start_s]
    samples$duration_s <- 1e-3 * exp(logs + rnorm(nrow(samples), sd = over_time))
    fit_variation(samples)
  }
  found <- planted(0.04, 0.02)
  expect_equal(c(found$between_cores / 0.04, found$over_time / 0.02), c(1, 1), tolerance = 0.1)
  expect_lt(planted(0, 0.05)$between_cores, 0.008)
  expect_null(fit_variation(data.frame(core = 0:1, start_s = 1, duration_s = 1e-3)))
})
