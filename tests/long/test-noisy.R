test_alone("on the testbed, one campaign's library gives the percentiles and both places", {
  options <- c("--only", "zoo,jumbo", "--budget", 90, "--rounds", 3)
  campaign <- testbed_campaign(c("--rate", "200mbit"), options)
  succeed(smpi_zoo("fit", campaign, "--noisy"))
  validation <- smpizoo::validate(smpizoo::read_campaign(campaign))
  # A percentile that falls between two modes is itself known no better than its interval.
  noise <- validation$noise
  is_inside <- noise$simulated_s >= noise$low_s & noise$simulated_s <= noise$high_s
  expect_true(all(abs(noise$error) < 0.1 | is_inside))
  expect_gte(mean(abs(noise$error) < 0.1), 0.85)
  expect_lt(place_error(validation, "inside a node", "library_error"), 0.15)
  expect_lt(place_error(validation, "between nodes", "library_error"), 0.15)
  expect_gt(place_error(validation, "inside a node", "xml_error"), 0.15)
})
