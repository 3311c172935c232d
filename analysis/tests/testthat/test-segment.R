JUMP <- planted_curve(c(0, 2, 1), c(3000, 9, 2))

test_that("no piece starts in a forbidden range, unless it is pinned", {
  observed <- planted_observations(JUMP, noise = 0.02)
  forbidden <- list(c(2000, 5000), c(10, 20))
  breaks <- curve_breaks(segment_curve(observed, list(forbidden = forbidden))$curve)
  expect_gt(length(breaks), 0)
  expect_false(any(breaks >= 2000 & breaks <= 5000))
  pinned <- segment_curve(observed, list(forbidden = forbidden, pinned = 3000))
  expect_identical(curve_breaks(pinned$curve), 3000)
})

test_that("a planted campaign gives its curves back", {
  model <- fit_model(planted_campaign())
  for (operation in OPERATIONS) {
    expect_lt(largest_gap(model$curves[[operation]], planted_curves()[[operation]]), 1e-6)
  }
})
