test_alone("on the testbed, one campaign's library gives the percentiles and both places", {
  options <- c("--only", "zoo,jumbo", "--budget", 90, "--rounds", 3)
  campaign <- testbed_campaign(c("--rate", "200mbit"), options)
  succeed(smpi_zoo("fit", campaign, "--noisy"))
  validation <- validated(campaign, "platform-noisy.so")
  # A percentile that falls between two modes is itself known no better than its interval.
  noise <- validation$noise
  is_inside <- noise$simulated_s >= noise$low_s & noise$simulated_s <= noise$high_s
  expect_true(all(abs(noise$error) < 0.1 | is_inside))
  expect_gte(mean(abs(noise$error) < 0.1), 0.85)
  expect_lt(place_error(validation, "inside a node", "library_error"), 0.15)
  expect_lt(place_error(validation, "between nodes", "library_error"), 0.15)
  expect_gt(place_error(validated(campaign, "platform.xml"), "inside a node", "xml_error"), 0.15)
})

test_that("one two-node campaign predicts both places, and validate shows the plain XML's miss", {
  options <- c("--only", "zoo,jumbo", "--budget", 2, "--max-size", "2MB")
  campaign <- measure_noisy(options, hosts = rep(c("left", "right"), 2))
  fitted <- succeed(smpi_zoo("fit", campaign, "--noisy"))
  expect_match(fitted$stdout, "-platform \\S+/platform-noisy.so")
  validation <- validated(campaign, "platform-noisy.so")
  expect_lt(place_error(validation, "inside a node", "library_error"), 0.06)
  expect_lt(place_error(validation, "between nodes", "library_error"), 0.03)
  expect_gt(place_error(validated(campaign, "platform.xml"), "inside a node", "xml_error"), 0.2)
  expect_lt(max(abs(validation$noise$error)), 0.1)
  expect_output(print(validation), "library\n +inside a node")
})

test_that("on taurus the 10th, 50th and 90th percentiles are within 10% in each decade", {
  campaign <- scratch()
  succeed(smpi_zoo("fit", shared_path("data", "clusters", "taurus"), "-o", campaign, "--noisy"))
  validation <- validated(campaign, "platform-noisy.so")
  expect_identical(nrow(validation$noise), 18L)
  expect_lt(max(abs(validation$noise$error)), 0.1)
  # Its sends overlap their receives, which the library expresses and the plain file cannot.
  expect_identical(validation$verdict, "good")
  plain <- validated(campaign, "platform.xml")
  expect_identical(plain$verdict, "usable")
  expect_match(smpizoo::caveats(plain), "overlap with its receive")
})
