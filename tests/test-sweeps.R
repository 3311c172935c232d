# Sweeps and --steps, on a program whose time is known.

CAMPAIGN <- released("campaign")
AMDAHL <- compile("amdahl.c", "smpicc")
EXACT <- "--cfg=smpi/simulate-computation:no"

# The result also has the table's `rows`, and the `lines` that the program printed.
simulated <- function(..., wd = NULL) {
  csv <- scratch("table.csv")
  result <- succeed(smpi_zoo("simulate", CAMPAIGN, "--csv", csv, ..., wd = wd))
  c(result, list(rows = utils::read.csv(csv), lines = strsplit(result$stdout, "\n")[[1]]))
}

test_that("a sweep finds Amdahl's law, and the largest layout that stays efficient", {
  nodes <- c(1, 4, 12)
  words <- c(AMDAHL, 1, "serial=100000", "parallel=900000", "{px}x{py}x{pz}")
  result <- simulated(EXACT, "--nodes", "1,4,12", "--", words)
  expect_identical(sub(".* ", "", result$lines), c("1x1x1", "2x2x1", "3x2x2"))
  time_s <- 0.1 + 0.9 / nodes
  expect_equal(result$rows$speedup, 1 / time_s, tolerance = 0.002)
  expect_equal(result$rows$efficiency, 1 / time_s / nodes, tolerance = 0.002)
  expect_equal(result$rows$node_hours * 3600, time_s * nodes, tolerance = 0.002)
  expect_match(result$stderr, "Strong scaling.*efficient: 4 ranks on 4 nodes \\(76.9% efficient")
  expect_no_match(result$stderr, "\r|points done")
})

test_that("ten networks are monotonic, from one execution whose computing is timed", {
  rates <- paste0(signif(0.1 * 1.3^(0:9), 2), "x", collapse = ",")
  result <- simulated("--nodes", 2, "--bandwidth", rates, "--", AMDAHL, 5, "spin=2e6", "bytes=1e5")
  expect_length(result$lines, 1)
  expect_length(result$rows$predicted_s, 10)
  expect_true(all(diff(result$rows$predicted_s) < 0))
  expect_equal(result$rows$computing_s, rep(result$rows$computing_s[1], 10), tolerance = 1e-5)
})

test_that("--steps gives the whole simulation's time from a twentieth of its steps", {
  words <- c("setup=500000", "serial=1000", "tenth=3000", "bytes=1000")
  whole <- simulated(EXACT, "--", AMDAHL, 2000, words)$rows
  short <- simulated(EXACT, "--steps", 2000, "--", AMDAHL, "{steps}", words)
  times <- c("predicted_s", "computing_s", "mpi_share")
  expect_equal(short$rows[times], whole[times], tolerance = 0.002)
  expect_lte(sum(as.numeric(sub("^4 ranks: ([0-9]+) .*", "\\1", short$lines))), 100)
  expect_match(short$stderr, "(499|500) ms of set-up, and 1.3. ms for each of 2,000 steps")
  expect_no_match(short$stderr, "keeps changing")
})

test_that("a step that keeps changing is reported, and the range holds its time", {
  result <- simulated(EXACT, "--steps", 1000, "--", AMDAHL, "{steps}", "serial=1000", "growth=5")
  expect_match(result$stderr, "the step keeps changing")
  expect_gt(result$rows$high_s, 1 + 5e-6 * sum(1:1000))
})

test_that("options that would do nothing are refused", {
  refused <- function(text, command = c(AMDAHL, 1), ...) {
    expect_error(smpizoo:::open_job(CAMPAIGN, list(command = command, ...)), text, fixed = TRUE)
  }
  refused("{steps} needs --steps", c(AMDAHL, "{steps}"))
  refused("--steps needs a program with {steps}", steps = "100")
  refused("--steps takes a whole number", c(AMDAHL, "{steps}"), steps = "1.5")
  refused("does not go with", c(AMDAHL, "{steps}"), steps = "100", record = scratch())
  refused("ranks cannot fit", nodes = "2,16384", "ranks-per-node" = "64")
  refused("--jobs takes a whole number", nodes = "1,2", jobs = "0")
  refused("--scaling takes strong or weak", nodes = "1,2", scaling = "both")
  refused("--scaling needs a program, and a list", bandwidth = "1x,2x", scaling = "weak")
})
