test_that("rates and algorithms planted on 4 x 8 ranks predict 32 x 8", {
  found <- recover_full_nodes()
  expect_lt(max(abs(found$rates)), 0.05)
  expect_lt(max(tapply(abs(found$cells$error), found$cells$operation, mean)), 0.1)
})
