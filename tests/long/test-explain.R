# `simulate --explain` on sweeps, on a fat tree, and on more calls than a timeline holds.

EXACT <- "--cfg=smpi/simulate-computation:no"

test_that("a sweep's page names the largest efficient layout, and explains the next", {
  folder <- scratch()
  succeed(smpi_zoo(
    "simulate", released("campaign"), EXACT, "--nodes", "1,2,4", "--steps", 40, "--explain",
    "--scaling", "weak", "-o", folder, "--", CAUSES_PROGRAM, "chain", "{steps}", 0.1, 8
  ))
  rows <- utils::read.csv(file.path(folder, "sweep.csv"))
  expect_equal(rows$serialization_efficiency, 1 / c(1, 2, 4), tolerance = 1e-3)
  expect_equal(rows$waiting_s, 40 * 0.1 * c(0, 1, 3), tolerance = 1e-3)
  page <- expect_sound_explanation(file.path(folder, "explanation.html"), width = 500)
  expect_match(page$text, "efficient: 1 rank on 1 node.*With 2 ranks on 2 nodes, it is 50.0%")
  expect_match(page$text, "Main cause of lost time: serialisation.*extrapolated to 40 steps")
})

test_that("a fat tree's uplinks are the cause only where they are oversubscribed", {
  campaign <- copy_of(file.path(ROOT, "results", "example"))
  explained_on <- function(ratio) {
    succeed(smpi_zoo("fit", campaign, "--fat-tree", "2x4", "--oversubscription", ratio))
    planted_prediction(campaign, c("across", 1, 0.1, 2e6), nodes = 8, explain = TRUE)
  }
  full <- explained_on(1)
  thin <- explained_on(4)
  expect_identical(smpizoo:::main_cause(full)$cause, "bandwidth")
  expect_identical(smpizoo:::main_cause(thin)$cause, "uplink")
  expect_equal(thin$transfer_s / (4 * 2e6 / goodput(200)), 1, tolerance = 0.03)
})

test_that("a trunk is the cause where handshakes and small messages queue on it", {
  words <- c("solver", 20, 1e-3, 3e4)
  found <- planted_prediction(released("campaign"), words, nodes = 8, ranks_per_node = 2)
  expect_identical(smpizoo:::main_cause(found)$cause, "uplink")
})

test_that("a long run's timeline has cells, and single calls around its middle", {
  folder <- scratch()
  succeed(smpi_zoo(
    "simulate", released("campaign"), EXACT, "--nodes", 20, "--ranks-per-node", 16, "--explain",
    "-o", folder, "--", CAUSES_PROGRAM, "jitter", 400, 1e-3, 8
  ))
  page <- expect_sound_explanation(file.path(folder, "explanation.html"))
  expect_match(page$text, "are drawn one by one, and the others in cells.*in groups of 2")
  expect_match(page$views[3], "ranks 0 to 31$")
  expect_gt(page$colours[1], 10)
})
