# Real networks, which need an otherwise idle machine.

expect_wrong_platforms_bad <- function(campaign, decades = 0:3) {
  succeed(smpi_zoo("fit", campaign))
  succeed(smpi_zoo("validate", campaign))
  slower <- lapply(decades, with_twice_the_latency, campaign = campaign)
  for (platform in c(with_half_the_bandwidth(campaign), slower)) {
    result <- smpi_zoo("validate", campaign, "--platform", platform)
    testthat::expect_identical(result$status, 1L)
    testthat::expect_match(result$stdout, "Verdict: bad")
  }
}

test_alone("over shared memory, half the bandwidth or twice the latency in a decade is bad", {
  campaign <- scratch()
  succeed(smpi_zoo("measure", "--only", "zoo", "--budget", 6, "-o", campaign))
  expect_wrong_platforms_bad(campaign)
})

test_alone("18 s at 100 Mbit/s give 200 samples a decade, the rate, and a verdict that tells", {
  campaign <- scratch()
  # The zoo gets about half of the budget, and its companions the rest.
  words <- c("smpi-zoo", "measure", "--only", "zoo", "--budget", 18, "-o", campaign)
  measured <- succeed(on_testbed(c("--rate", "100mbit"), words))
  expect_match(measured$stderr, "measuring: +[0-9]+%")
  expect_gte(fewest_per_decade(campaign), 200)
  expect_lt(max(zoo_samples(campaign)$start_s), 19)
  # From 1 kB on, the latency is a small part of this link's time, and the shaper adds wide scatter.
  expect_wrong_platforms_bad(campaign, 0:2)
  elephants <- smpizoo::read_model(campaign)$regimes$elephants
  goodput <- 100e6 / 8 * 1448 / 1514
  expect_equal(elephants$bandwidth_bytes_per_s, goodput, tolerance = 0.05)
})

test_alone("samples reach the disk as the run goes, and a killed run can be fitted", {
  campaign <- scratch()
  words <- c("measure", "--only", "zoo", "--budget", 60, "--max-size", "10kB", "-o", campaign)
  run <- processx::process$new("smpi-zoo", words, cleanup_tree = TRUE)
  has_samples <- function() isTRUE(file.size(file.path(campaign, "zoo.csv")) > 2e4)
  while (run$is_alive() && !has_samples()) Sys.sleep(0.05)
  run$kill_tree()
  expect_match(succeed(smpi_zoo("fit", campaign))$stderr, "the campaign is partial")
})

test_that("sizes from 0 bytes to 1 GiB are measured, fitted and given back", {
  planted <- planted_platform(bandwidth_bytes_per_s = 1e11)
  campaign <- simulated_campaign(planted, 2, options = c("--min-size", 0, "--max-size", "1GiB"))
  expect_identical(min(zoo_samples(campaign)$size_bytes), 0L)
  expect_gt(max(zoo_samples(campaign)$size_bytes), 1e8)
  succeed(smpi_zoo("fit", campaign))
  times <- lapply(c(campaign, planted), simulated_times, c(0, 2^30))
  expect_lt(max(abs(times[[1]]$duration_s / times[[2]]$duration_s - 1)), 0.01)
})
