test_that("the laws of networks hold on many more draws", {
  withr::local_seed(20)
  campaigns <- what_if_campaigns()
  cases <- what_if_cases()
  Map(expect_physical, list(campaigns), rep(cases$campaign, 3), rep(cases$shape, 3))
})
