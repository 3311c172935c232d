# The ranks of a domain share its memory. Their traffic is declared here, so all times are exact.

delayedAssign("SHARING", memory_platform())
TRIAD <- "1:1e10"
IDLE <- "0:0"

test_that("triads get the measured rate together, and computing without traffic does not slow", {
  for (ranks in 2:4) {
    expected_s <- ranks * 1e10 / PLANTED_TRIADS$bytes_per_s[ranks]
    expect_equal(declared_s(SHARING, rep(TRIAD, ranks)), rep(expected_s, ranks), tolerance = 1e-4)
  }
  expect_equal(declared_s(SHARING, rep("1:2e9", 4)), rep(1.3, 4), tolerance = 1e-4)
  expect_equal(declared_s(SHARING, c(TRIAD, "1:0", "1:0", IDLE)), c(1, 1, 1, 0), tolerance = 1e-4)
  expect_equal(declared_s(without(SHARING, "memory"), rep(TRIAD, 4)), rep(1, 4), tolerance = 1e-4)
})

test_that("no rank streams faster than a core of the target", {
  expect_equal(declared_s(SHARING, c("0.25:1e10", IDLE))[1], 1, tolerance = 1e-4)
})

test_that("a rank has the memory to itself once the others are done", {
  times_s <- declared_s(SHARING, c("4:4e10", rep(TRIAD, 3)))
  expect_equal(times_s, c(5.5, 2.5, 2.5, 2.5), tolerance = 0.05)
})

test_that("ranks fill a node's domains in order, and other domains and nodes do not count", {
  expect_equal(declared_s(SHARING, rep(TRIAD, 5)), c(rep(2.5, 4), 1), tolerance = 1e-4)
  apart_s <- declared_s(SHARING, rep(TRIAD, 3), c("left", "right", "left"))
  expect_equal(apart_s, c(2 / 1.4, 1, 2 / 1.4), tolerance = 1e-4)
  wide <- SHARING
  wide$mechanisms$threads <- list(threads.per_rank = 2)
  expect_equal(declared_s(wide, rep(TRIAD, 3)), c(2 / 1.4, 2 / 1.4, 1), tolerance = 1e-4)
})

test_that("intra-node messages and computing slow each other", {
  pair <- c("send:1:1e6", "receive:0:1e6")
  quiet_s <- declared_s(SHARING, c(pair, IDLE, IDLE))[1]
  busy_s <- declared_s(SHARING, c(pair, TRIAD, TRIAD))
  expect_equal(busy_s[1] - quiet_s, 1e9 * (3 / 15e9 - 1 / 10e9), tolerance = 0.01)
  short_s <- declared_s(SHARING, c(pair, "0.05:5e8", IDLE))[3]
  expect_equal(short_s, 0.05 * 2 / 1.4, tolerance = 0.05)
})

test_that("a message between sockets takes longer by the measured ratio", {
  model <- list(node = list(cores = 4, sockets = 2), sockets = data.frame(
    size_bytes = c(10, 1e5), within_s = c(1e-6, 1e-5), across_s = c(3e-6, 1e-5)
  ))
  platform <- SHARING
  platform$mechanisms$sockets <- smpizoo:::sockets_mechanism(model)
  step_s <- function(hosts, bytes) simulated_step_s(platform, "pingpong", bytes, hosts = hosts)
  within_s <- step_s(c("left", "left"), 1000)
  expect_equal(1e6 * within_s, 0.8, tolerance = 0.005)
  between_s <- step_s(c("left", "right"), 1000)
  platform$mechanisms$sockets$sockets.cores <- 1
  expect_equal(step_s(c("left", "left"), 1000) / within_s, 2, tolerance = 0.01)
  expect_equal(step_s(c("left", "right"), 1000), between_s)
})

test_that("the trial passes the measured memory, and fails one that is four times off", {
  node <- data.frame(cores = 1:4, working_set_bytes = 1e8, sweeps = 1, start_s = rep(1:5, each = 4))
  node$duration_s <- node$cores * 1e8 / PLANTED_TRIADS$bytes_per_s
  memory <- smpizoo:::fit_node_memory(smpizoo:::summarise_node(list(node = node)), list())
  trial <- smpizoo:::memory_trial(list(node = node), list(memory = memory))
  verdicts <- function(factors) {
    memory$rates$bytes_per_s <- memory$rates$bytes_per_s * factors
    simulated_s <- trial$replay(memory_platform(memory), "left")
    trial$grade(smpizoo:::unaccounted(trial$rows, simulated_s))$verdict
  }
  expect_identical(verdicts(1), rep("good", 4))
  for (factors in list(4, 1 / 4, c(1, 1, 1, 4))) expect_true("bad" %in% verdicts(factors))
})

test_that("nine codes on a full domain of Fritz are within 12% on average, given their traffic", {
  expect_lt(mean(abs(fritz_code_errors(18))), 0.12)
})

test_that("fit takes a file's memory and keeps it, and simulate says what was assumed", {
  table <- scratch("triad.csv")
  writeLines(c("cores,GB/s", "1,10", "4,16"), table)
  campaign <- scratch()
  fit <- function(...) smpi_zoo("fit", campaign, ...)
  said <- succeed(smpi_zoo(
    "fit", file.path(ROOT, "tests", "untidy", "lab_pingpong.csv"), "--memory", table, "-o", campaign
  ))$stdout
  expect_match(said, "10 GB/s on one core, and 16 GB/s on a domain of 4. Assumed: 10 MB of")
  expect_match(succeed(fit("--cache", "32MiB"))$stderr, "Kept the last fit's memory")
  memory <- smpizoo::read_model(campaign)$memory
  expect_equal(memory[c("cache_bytes", "assumed")], list(cache_bytes = 2^25, assumed = "domains"))
  result <- succeed(smpi_zoo(
    "simulate", campaign, "--nodes", 1, "--ranks-per-node", 4, "--",
    compile("declared.c", "smpicc"), TRIAD
  ))
  expect_match(result$stderr, "assumed 4 cores in a domain")
  expect_equal(utils::read.table(text = result$stdout)[[2]], rep(2.5, 4), tolerance = 0.01)
  expect_refusal(fit("--cache", "32"), "--cache takes the size", 2L)
  expect_refusal(fit("--memory", "none", "--cores-per-domain", 2), "need --memory", 2L)
  expect_match(succeed(fit("--memory", "none"))$stdout, "Memory was not measured")
})
