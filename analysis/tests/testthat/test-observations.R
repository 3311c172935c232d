test_that("the fit and the validation share no sample, lose none, and both cover the range", {
  campaign <- planted_campaign(count = 500, noise = 0.1)
  fitted <- observations(campaign, "send", held_out = FALSE)
  held_out <- observations(campaign, "send", held_out = TRUE)
  sends <- campaign$zoo[campaign$zoo$operation == "send", ]
  expect_identical(sort(c(fitted$start_s, held_out$start_s)), sends$start_s)
  expect_identical(nrow(held_out), 100L)
  expect_identical(range(fitted$size_bytes), range(sends$size_bytes))
  expect_setequal(floor(log10(held_out$size_bytes)), 0:6)
  expect_false(is.unsorted(fitted$size_bytes))
})

test_that("held-out samples have no effect on the model's curves", {
  campaign <- planted_campaign(count = 500, noise = 0.1)
  held_out <- bind_rows(lapply(OPERATIONS, observations, campaign = campaign, held_out = TRUE))
  altered <- campaign
  rows <- campaign$zoo$start_s %in% held_out$start_s
  altered$zoo$duration_s[rows] <- 1.1 * campaign$zoo$duration_s[rows]
  expect_identical(fit_model(altered)$curves, fit_model(campaign)$curves)
})

test_that("the timer's cost is removed before a round trip is halved", {
  campaign <- planted_campaign(count = 20, metadata = list("Timer-Cost-Seconds" = "2e-7"))
  for (operation in c("pingpong", "send")) {
    observed <- observations(campaign, operation, held_out = FALSE)
    removed_s <- curve_time(planted_curves()[[operation]], observed$size_bytes) - observed$time_s
    expect_equal(removed_s * 1e7, rep(if (operation == "send") 2 else 1, 16))
  }
})

test_that("repeats in a row are one observation, on one side of the split", {
  campaign <- planted_campaign(count = 1, metadata = list("Repeats-In-A-Row" = "yes"))
  campaign$zoo <- data.frame(
    operation = factor("send", OPERATIONS), size_bytes = rep(10:1, each = 10), start_s = 1:100,
    duration_s = c(50, rep(2, 9))
  )
  held_out <- observations(campaign, "send", held_out = TRUE)
  expect_equal(held_out, data.frame(size_bytes = c(3, 8), time_s = 2, start_s = c(71, 21)))
  expect_identical(nrow(observations(campaign, "send", FALSE, collapse = FALSE)), 80L)
})

test_that("too few samples, or too few sizes, are refused by name", {
  expect_error(fit_model(planted_campaign(count = 10)), "too few samples of pingpong: 8 to fit")
  expect_error(fit_model(planted_campaign(range_bytes = c(1, 4))), "at 4 sizes")
})
