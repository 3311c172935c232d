test_that("rates and algorithms planted on 4 x 32 ranks are recovered, and predict 8 x 32", {
  found <- recover_full_nodes(per_node = 32)
  expect_lt(max(abs(found$rates)), 0.05)
  expect_lt(max(tapply(abs(found$cells$error), found$cells$operation, mean)), 0.1)
})
