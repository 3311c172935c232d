test_that("a platform that is 10% slower in one range differs there, and its twin does not", {
  # The latency factor of 1500 to 7999 B, so that their one-way time grows by about a tenth.
  slower <- planted_platform(c("smpi/lat-factor" = "0:1;1515:4.9;8015:11;70015:50"))
  launch <- function(seed, ...) {
    disturbed_campaign(simulated_campaign(..., budget_s = 0.3, seed = seed), seed = seed)
  }
  baseline <- vapply(1:3, launch, "")
  expect_identical(smpi_zoo("compare", baseline)$status, 0L)
  judged <- launch(4, slower)
  expect_identical(smpi_zoo("compare", baseline, judged)$status, 1L)
  found <- utils::read.csv(file.path(judged, "comparison.csv"))
  found <- found[found$kind == "difference", ]
  expect_identical(found$operation, "pingpong")
  expect_true(found$from_bytes >= 1000 && found$to_bytes <= 1e4)
  expect_equal(found$change / 0.1, 1, tolerance = 0.35)
})

test_that("the two runs on paravance differ", {
  runs <- vapply(sprintf("paravance-run%d.zip", 1:2), function(run) {
    shared_path("data", "repeats", run)
  }, "")
  output <- scratch()
  result <- smpi_zoo("compare", runs, "-o", output)
  expect_identical(result$status, 1L)
  expect_match(result$stdout, "- send from 1 B to .*: 4.% faster")
  expect_match(result$stdout, "- pingpong from .00 kB to 1 MB: [6-9]% slower")
  expect_setequal(list.files(output), c("comparison.csv", "comparison.png"))
})

test_that("tables of means are compared with each other", {
  osu <- shared_path("data", "other-tools", "osu_latency-5.6.out")
  expect_identical(smpi_zoo("compare", osu, osu)$status, 0L)
  other_system <- shared_path("data", "other-tools", "osu_latency-5.8-job-log.out")
  expect_match(smpi_zoo("compare", osu, other_system)$stdout, "Result: they differ")
})
