test_that("a released campaign is validated again, and is judged no worse than it was", {
  result <- succeed(smpi_zoo("validate", released("campaign"), timeout_s = 300))
  expect_match(result$stdout, "(?m)^Verdict: (good|usable)", perl = TRUE)
})
